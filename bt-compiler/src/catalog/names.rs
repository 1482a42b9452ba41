//! What files and Rust source call the kinds.

use super::kinds::KINDS;
use super::schema::Kind;

/// The names that mean the kind even where the game has a function of that name. The list is
/// closed, since one more would silently capture such a function, and saves depend on it too.
const RESERVED: &str = "root sequence selector reactive_sequence reactive_selector random_selector \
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
        KINDS.iter().find(is_its)
    }

    /// Returns whether the kind's name wins over a function of the game's, and is ruled out for a
    /// parameter.
    #[must_use]
    pub fn is_reserved(&self) -> bool {
        let name = self.name();
        RESERVED.split(' ').any(|reserved| reserved == name)
    }
}
