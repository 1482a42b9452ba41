//! How agents share a system parameter.

use std::marker::PhantomData;

use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_tasks::{ComputeTaskPool, TaskPool};

/// Lends every agent `&P`, and ticks them on all of Bevy's compute threads.
#[derive(Debug)]
pub struct Parallel<P = ()>(PhantomData<P>);

/// Lends every agent `&mut P`, and ticks them one after another.
#[derive(Debug)]
pub struct Serial<P = ()>(PhantomData<P>);

pub trait Sealed {}

/// A context shares its system parameter in one of two ways: [`Parallel`] or [`Serial`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how agents share it",
    note = "write `Parallel<{Self}>` to read it, or `Serial<{Self}>` to write it"
)]
pub trait Sharing: Sealed + 'static {
    #[doc(hidden)]
    type Param: SystemParam + 'static;

    /// A reference to the system parameter.
    type Lent<'a, 'w: 'a, 's: 'a>;

    #[doc(hidden)]
    fn lend<'a, 'w: 'a, 's: 'a>(
        param: &'a mut SystemParamItem<'w, 's, Self::Param>,
    ) -> Self::Lent<'a, 'w, 's>;

    #[doc(hidden)]
    fn shrink<'short, 'long: 'short, 'w: 'long, 's: 'long>(
        lent: Self::Lent<'long, 'w, 's>,
    ) -> Self::Lent<'short, 'w, 's>;

    /// Visits the rows of `only`, or else every row. The rows of one batch share a `B`.
    #[doc(hidden)]
    fn for_each<'w, 's, D: IterQueryData, F: QueryFilter, B: Default>(
        rows: &mut Query<'w, 's, D, F>,
        only: Option<&[Entity]>,
        param: &mut SystemParamItem<'w, 's, Self::Param>,
        visit: impl Visit<'w, 's, Self, D, B>,
    );
}

/// A visitor is called for each row. It is a trait, since a closure cannot say that `'w` and `'s`
/// outlive its arguments.
pub trait Visit<'w, 's, S: Sharing + ?Sized, D: IterQueryData, B>: Sync {
    fn visit<'a>(&'a self, row: QueryItem<'a, 's, D>, lent: S::Lent<'a, 'w, 's>, batch: &'a mut B)
    where
        'w: 'a,
        's: 'a;
}

impl<P> Sealed for Parallel<P> {}

impl<P: SystemParam + 'static> Sharing for Parallel<P>
where
    for<'w, 's> P::Item<'w, 's>: Sync,
{
    type Param = P;
    type Lent<'a, 'w: 'a, 's: 'a> = &'a P::Item<'w, 's>;

    fn lend<'a, 'w: 'a, 's: 'a>(param: &'a mut P::Item<'w, 's>) -> Self::Lent<'a, 'w, 's> {
        param
    }

    #[inline(always)]
    fn shrink<'short, 'long: 'short, 'w: 'long, 's: 'long>(
        lent: Self::Lent<'long, 'w, 's>,
    ) -> Self::Lent<'short, 'w, 's> {
        lent
    }

    fn for_each<'w, 's, D: IterQueryData, F: QueryFilter, B: Default>(
        rows: &mut Query<'w, 's, D, F>,
        only: Option<&[Entity]>,
        param: &mut P::Item<'w, 's>,
        visit: impl Visit<'w, 's, Self, D, B>,
    ) {
        // An app need not have a `TaskPoolPlugin`.
        ComputeTaskPool::get_or_init(TaskPool::default);
        let param = &*param;
        // As in `Serial`, `dyn` and `black_box` leave the tree one caller for LLVM to inline it into.
        let visit: &dyn Visit<'w, 's, Self, D, B> = &visit;
        // The batch is boxed, since Bevy moves it from each row to the next.
        if let Some(only) = only {
            let visit = std::hint::black_box(visit);
            rows.par_iter_many_unique_mut(only.iter().copied().collect::<EntityIndexSet>())
                .for_each_init(Box::<B>::default, |batch, row| {
                    if let Ok(row) = row {
                        visit.visit(D::shrink(row), param, batch);
                    }
                });
        } else {
            rows.par_iter_mut()
                .for_each_init(Box::<B>::default, |batch, row| {
                    visit.visit(D::shrink(row), param, batch);
                });
        }
    }
}

impl<P> Sealed for Serial<P> {}

impl<P: SystemParam + 'static> Sharing for Serial<P> {
    type Param = P;
    type Lent<'a, 'w: 'a, 's: 'a> = &'a mut P::Item<'w, 's>;

    fn lend<'a, 'w: 'a, 's: 'a>(param: &'a mut P::Item<'w, 's>) -> Self::Lent<'a, 'w, 's> {
        param
    }

    #[inline(always)]
    fn shrink<'short, 'long: 'short, 'w: 'long, 's: 'long>(
        lent: Self::Lent<'long, 'w, 's>,
    ) -> Self::Lent<'short, 'w, 's> {
        lent
    }

    fn for_each<'w, 's, D: IterQueryData, F: QueryFilter, B: Default>(
        rows: &mut Query<'w, 's, D, F>,
        only: Option<&[Entity]>,
        param: &mut P::Item<'w, 's>,
        visit: impl Visit<'w, 's, Self, D, B>,
    ) {
        let mut batch = B::default();
        // `fold` has a tight loop for each kind of storage, and LLVM inlines a tree into one caller
        // only. Behind `dyn`, `visit` stays that one caller until the tree is in it, and is then
        // resolved and copied into each loop.
        let visit: &dyn Visit<'w, 's, Self, D, B> = &visit;
        if let Some(only) = only {
            // If LLVM resolved this call at once, the tree would have a second caller.
            let visit = std::hint::black_box(visit);
            for &entity in only {
                if let Ok(row) = rows.get_mut(entity) {
                    visit.visit(D::shrink(row), param, &mut batch);
                }
            }
            return;
        }
        rows.iter_mut().fold(
            (),
            #[inline(always)]
            |(), row| {
                visit.visit(D::shrink(row), param, &mut batch);
            },
        );
    }
}
