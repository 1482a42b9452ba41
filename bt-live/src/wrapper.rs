//! What the types that stand in for a tree have in common.

/// Makes a tree of a tuple struct around an agent, with the generics and bounds in brackets.
macro_rules! tick_through {
    ($wrapper:ty, [$($generics:tt)*], [$($bounds:tt)*]) => {
        impl<$($generics)* C: ?Sized> bt_core::Task<C> for $wrapper where $($bounds)* {
            #[inline]
            fn tick(&mut self, cx: &mut C, dt: f32) -> bt_core::Status {
                self.0.tick(cx, dt, None)
            }

            fn end(&mut self, cx: &mut C, _: bool) {
                self.0.abort(cx, None);
            }

            bt_core::__private::nest!(C);
        }

        impl<$($generics)* C: ?Sized> bt_core::Trace<C> for $wrapper where $($bounds)* {
            fn tick_traced_deep(
                &mut self,
                cx: &mut C,
                dt: f32,
                mut listener: impl FnMut(bt_core::NodePath<'_>, bt_core::TraceEvent),
            ) -> bt_core::Status {
                self.0.tick(cx, dt, Some(&mut listener))
            }

            fn abort_traced_deep(
                &mut self,
                cx: &mut C,
                mut listener: impl FnMut(bt_core::NodePath<'_>, bt_core::TraceEvent),
            ) {
                self.0.abort(cx, Some(&mut listener));
            }
        }
    };
}

pub(crate) use tick_through;
