//! The tasks that a patch has left without a node, until the first tick ends them.

/// The tasks are at the front, in the order of their ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lost<T, const N: usize>([Option<T>; N]);

impl<T, const N: usize> Default for Lost<T, N> {
    #[inline]
    fn default() -> Self {
        Self([const { None }; N])
    }
}

impl<T, const N: usize> Lost<T, N> {
    #[inline(always)]
    #[must_use]
    pub fn any(&self) -> bool {
        self.0[0].is_some()
    }

    #[must_use]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index)?.as_ref()
    }

    /// Returns `false` if there is no room.
    pub fn insert(&mut self, index: usize, task: T) -> bool {
        let Some(later @ [.., None]) = self.0.get_mut(index..) else {
            return false;
        };
        later.rotate_right(1);
        later[0] = Some(task);
        true
    }

    /// It is inlined, since a call left in `tick` would slow every tick.
    #[inline(always)]
    pub fn take_first(&mut self) -> Option<T> {
        self.0
            .iter_mut()
            .rev()
            .fold(None, |next, own| core::mem::replace(own, next))
    }
}
