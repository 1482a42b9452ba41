//! Makes the model's enum and the table of kinds from one list, so that the two cannot differ.

/// Each entry is a summary, then `[availability, family, host traits] "key" =>`, then a variant.
///
/// A setting's type names both a `SettingType` and the type in `values` that holds it. A number is
/// an amount unless it is `in` another `Sense`. One that files give only `by name` says so after its default. After the
/// settings, `; child: NodeId` or the like takes that field of `Given`.
macro_rules! kinds {
    (
        $(
            $(#[doc = $summary:literal])+
            [$availability:ident, $family:expr $(, $host:ident)*] $key:literal => $variant:ident $({
                $($name:ident: $ty:ident $(($($detail:tt)*))? $(in $sense:ident)? $(= $default:literal $(by $by:ident)?)?),* $(,)?
                $(; $part:ident: $part_ty:ty)?
            })?
        )*
        unnamed { $($unnamed:tt)* }
    ) => {
        /// What a node does, with its settings.
        #[derive(Clone, Debug)]
        #[expect(clippy::large_enum_variant, reason = "a tree is small beside its tokens")]
        #[expect(missing_docs, reason = "a kind's summary speaks of its settings")]
        pub enum Operation {
            $($(#[doc = $summary])+ $variant $({ $($name: $ty,)* $($part: $part_ty)? })?,)*
            $($unnamed)*
        }

        /// Every kind that can be written by name.
        pub static KINDS: &[Kind] = &[ROOT, $(Kind {
            key: $key,
            family: $family,
            settings: &[$($(Setting {
                name: stringify!($name),
                ty: SettingType::$ty $(($($detail)*))?,
                sense: [$(Sense::$sense,)? Sense::Amount][0],
                default: [$(Some($default),)? None][0],
                is_named_in_files: [$($(stringify!($by),)?)? ""].len() > 1,
            }),*)?],
            needs: &[$(Host::$host),*],
            availability: Availability::$availability,
            summary: concat!($($summary),+).trim_ascii_start(),
        }),*];

        impl Operation {
            /// Builds a kind's operation from a value of the right type for each of its settings.
            pub(crate) fn new(kind: &Kind, given: Given) -> Option<Self> {
                let mut values = given.values.into_iter();
                Some(match kind.key {
                    $($key => Self::$variant $({
                        $($name: match values.next()? {
                            Value::$ty(value) => value,
                            _ => return None,
                        },)*
                        $($part: given.$part)?
                    })?,)*
                    _ => return None,
                })
            }

            /// Returns the operation's settings in the order of its kind's, for tools that treat
            /// all kinds alike.
            #[must_use]
            pub fn settings(&self) -> Vec<Value> {
                match self {
                    $(Self::$variant { $($($name,)*)? .. } => vec![$($(Value::$ty($name.clone())),*)?],)*
                    _ => Vec::new(),
                }
            }
        }
    };
}

pub(super) use kinds;
