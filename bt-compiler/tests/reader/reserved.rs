//! The names that the built-in kinds reserve in Rust source.

use bt_compiler::catalog::{KINDS, Kind};

/// Never add a reserved name: it would capture a game's function, or outlaw its parameter.
const RESERVED: &str = "
    root sequence selector reactive_sequence reactive_selector random_selector weighted_selector
    utility_selector parallel race subtree invert succeed fail repeat retry until_fail
    until_success cooldown timeout once service when decorate task slot latent wait log call
    chance event_received event_send bb_has bb_clear bb_set bb_flag bb_number bb_compare bb_here
    see near within hear nav_position nav_object nav_target nav_patrol nav_wander nav_stop
    nav_face";

#[test]
fn the_bare_names_are_fixed() {
    let mut reserved: Vec<_> = RESERVED.split_whitespace().collect();
    let names = KINDS.iter().map(Kind::name);
    let mut bare: Vec<_> = names.filter(|name| Kind::by_name(name).is_some()).collect();
    reserved.sort_unstable();
    bare.sort_unstable();
    assert_eq!(bare, reserved, "a new kind must be written only as `@name`");
}
