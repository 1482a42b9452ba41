//! What files and Rust source call the kinds.

use super::kinds::KINDS;
use super::schema::Kind;

/// The kinds that Rust source writes without `@`. One more would capture some game's function.
const BARE: &str = "root sequence selector reactive_sequence reactive_selector random_selector \
    weighted_selector utility_selector parallel race subtree invert succeed fail repeat retry \
    until_fail until_success cooldown timeout once service when decorate task slot latent wait log \
    call chance event_received event_send bb_has bb_clear bb_set bb_flag bb_number bb_compare \
    bb_here see near within hear nav_position nav_object nav_target nav_patrol nav_wander nav_stop \
    nav_face";

impl Kind {
    /// The kind with this key, in any letter case.
    #[must_use]
    pub fn by_key(key: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.key.eq_ignore_ascii_case(key))
    }

    /// The kind that Rust source means by `name` or by `@name`.
    #[must_use]
    pub fn by_name(written: &str) -> Option<&'static Self> {
        let name = written.strip_prefix('@').unwrap_or(written);
        let spelled = |key: &'static str| key.bytes().map(|b| if b == b'.' { b'_' } else { b });
        let is_its =
            |kind: &&Self| kind.key.len() == name.len() && spelled(kind.key).eq(name.bytes());
        let kind = KINDS.iter().find(is_its)?;
        (name != written || is_bare(name)).then_some(kind)
    }

    /// How Rust source writes it: its name, after an `@` if it needs one.
    #[must_use]
    pub fn in_rust(&self) -> String {
        let name = self.name();
        if is_bare(&name) {
            name
        } else {
            format!("@{name}")
        }
    }
}

fn is_bare(name: &str) -> bool {
    BARE.split(' ').any(|bare| bare == name)
}
