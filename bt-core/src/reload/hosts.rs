//! The host traits that a context has, as values.

use super::probe::TypeProbe;
use crate::ObjectId;
use crate::host::{
    Body, Destination, Events, Facing, Find, Hearing, Locate, MoveToken, Navigate, NoiseSearch,
    ObjectSearch, Pattern, Progress, Random, Ray, Sight, Turn, Waypoints,
};

/// A context that has every host trait, as far as the type system knows. bt-live refuses a file
/// that needs one which its [`Hosts`] lack.
pub struct HostAdapter<'a, C: ?Sized, F> {
    pub cx: &'a mut C,
    /// A function, so that no tick copies the table.
    pub hosts: F,
}

/// What a tree takes as a task, and the context in that. With further parameters it leads a tuple.
pub trait Leads<H: ?Sized> {
    fn lead(&self) -> &H;
    fn lead_mut(&mut self) -> &mut H;
}

impl<H: ?Sized> Leads<H> for H {
    fn lead(&self) -> &H {
        self
    }

    fn lead_mut(&mut self) -> &mut H {
        self
    }
}

macro_rules! tuples_lead {
    () => {};
    ($first:ident $($further:ident)*) => {
        impl<H: ?Sized, $first, $($further),*> Leads<H> for (&mut H, $first, $($further),*) {
            fn lead(&self) -> &H {
                self.0
            }

            fn lead_mut(&mut self) -> &mut H {
                self.0
            }
        }

        tuples_lead!($($further)*);
    };
}

tuples_lead!(A B C D E F G I J K L);

macro_rules! lead {
    ($cx:ident) => {
        Leads::<H>::lead($cx)
    };
    ($cx:ident $unique:ident) => {
        Leads::<H>::lead_mut($cx)
    };
}

macro_rules! hosts {
    ($(
        $host:ident $field:ident $table:ident {
            $(fn $method:ident(&$($unique:ident)? * $(, $name:ident: $ty:ty)*) $(-> $answer:ty)?;)*
        }
    )*) => {
        /// The methods of each trait that `C` has. A trait object would need `C` to be sized.
        pub struct Hosts<C: ?Sized> {
            $(pub $field: Option<$table<C>>,)*
        }

        impl<C: ?Sized> Hosts<C> {
            pub const NONE: Self = Self { $($field: None,)* };

            /// The names of the traits that are there.
            pub fn names(&self) -> impl Iterator<Item = &'static str> + use<C> {
                [$(self.$field.as_ref().map(|_| stringify!($host))),*].into_iter().flatten()
            }
        }

        pub trait EveryHost: $($host +)* {}

        impl<C: ?Sized, F: Fn() -> Hosts<C>> EveryHost for HostAdapter<'_, C, F> {}

        impl<C: $($host +)* ?Sized> Hosts<C> {
            #[must_use]
            pub fn all() -> Self {
                Self { $($field: TypeProbe::<C>::$field(),)* }
            }
        }

        /// This trait is the fallback for a context that lacks a host trait.
        pub trait HostOtherwise {
            $(#[must_use] fn $field<C: ?Sized>() -> Option<$table<C>> { None })*
        }

        impl<C: ?Sized> HostOtherwise for TypeProbe<C> {}

        $(
            pub struct $table<C: ?Sized> {
                $($method: fn(&$($unique)? C $(, $ty)*) $(-> $answer)?,)*
            }

            impl<H: $host + ?Sized> TypeProbe<H> {
                #[must_use]
                pub fn $field<C: Leads<H> + ?Sized>() -> Option<$table<C>> {
                    Some($table { $($method: |cx $(, $name)*| H::$method(lead!(cx $($unique)?) $(, $name)*),)* })
                }
            }

            impl<C: ?Sized, F: Fn() -> Hosts<C>> $host for HostAdapter<'_, C, F> {
                $(fn $method(&$($unique)? self $(, $name: $ty)*) $(-> $answer)? {
                    let table = (self.hosts)().$field;
                    let table = table.expect("a file is checked for the traits that it needs");
                    (table.$method)(self.cx $(, $name)*)
                })*
            }
        )*
    };
}

hosts! {
    Random random RandomMethods {
        fn random(&mut *) -> f32;
    }
    Events events EventsMethods {
        fn on_tree_event(&mut *, name: &str);
    }
    Body body BodyMethods {
        fn id(&*) -> ObjectId;
        fn position(&*) -> [f32; 3];
    }
    Facing facing FacingMethods {
        fn yaw(&*) -> f32;
    }
    Turn turn TurnMethods {
        fn set_yaw(&mut *, yaw: f32);
    }
    Locate locate LocateMethods {
        fn position_of(&mut *, object: ObjectId) -> Option<[f32; 3]>;
    }
    Find find FindMethods {
        fn find(&mut *, search: &mut ObjectSearch<'_>);
        fn __neighbor(&mut *, pattern: Pattern<'_>) -> Option<(ObjectId, [f32; 3])>;
    }
    Sight sight SightMethods {
        fn is_clear(&mut *, ray: Ray) -> bool;
    }
    Hearing hearing HearingMethods {
        fn noises(&mut *, search: &mut NoiseSearch);
    }
    Navigate navigate NavigateMethods {
        fn set_destination(&mut *, destination: Destination) -> MoveToken;
        fn latest_move(&*) -> MoveToken;
        fn progress(&mut *) -> Progress;
        fn stop(&mut *);
        fn reachable_point(&mut *, center: [f32; 3], radius: f32) -> Option<[f32; 3]>;
    }
    Waypoints waypoints WaypointsMethods {
        fn waypoint(&mut *, route: &str, index: usize) -> Option<[f32; 3]>;
    }
}
