//! A struct may have a plan's functions several times over.

use bt_compiler::plan::{Mode, Routine};
use proc_macro2::Ident;
use quote::format_ident;

#[derive(Clone, Copy)]
pub struct Flavor {
    pub mode: Mode,
    /// The build of a game's kind, for hot reload, if it is not the tree itself.
    pub build: Option<usize>,
}

impl Flavor {
    pub const PLAIN: Self = Self {
        mode: Mode::Plain,
        build: None,
    };

    /// The constant that tells whether `Routine::Shields` is worth a call.
    pub fn can_shield(self) -> Ident {
        match self.build {
            Some(build) => format_ident!("__KIND{build}_CAN_SHIELD"),
            None => format_ident!("__CAN_SHIELD"),
        }
    }

    pub fn name(self, routine: Routine) -> Ident {
        let name = match routine {
            Routine::Tick(0) => "tick".to_owned(),
            Routine::Tick(part) => format!("tick_part{part}"),
            Routine::TickNodes => "tick_nodes".to_owned(),
            Routine::Stop => "abort".to_owned(),
            Routine::Abort(lane) => format!("abort_lane{lane}"),
            Routine::AbortChunk(lane, chunk) => format!("abort_lane{lane}_chunk{chunk}"),
            Routine::Rest(0) => "rest".to_owned(),
            Routine::Rest(lane) => format!("rest_lane{lane}"),
            Routine::Preempt(0) => "preempt".to_owned(),
            Routine::Preempt(lane) => format!("preempt_lane{lane}"),
            Routine::EndLost => "end_lost".to_owned(),
            Routine::Recheck => "recheck".to_owned(),
            Routine::SetPaused(lane) => format!("set_paused{lane}"),
            Routine::Shields
            | Routine::Offer
            | Routine::QuietFor
            | Routine::Forecast
            | Routine::Sleep => format!("{routine:?}").to_lowercase(),
        };
        match (self.build, self.mode, routine) {
            (Some(build), ..) => format_ident!("__kind{build}_{name}"),
            (None, _, Routine::Shields) => format_ident!("__{name}"),
            (None, Mode::Traced, _) => format_ident!("__{name}_traced"),
            (None, Mode::Plain, Routine::Tick(0) | Routine::Stop) => format_ident!("{name}"),
            (None, Mode::Plain, _) => format_ident!("__{name}"),
        }
    }
}
