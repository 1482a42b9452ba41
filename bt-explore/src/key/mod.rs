//! Reduces a state to a fingerprint, which is the same for states that behave alike.

mod encoder;
mod run;

use bt_core::__private::CANONICAL;
use serde::Serialize;

use crate::session::with_hook;
use encoder::Encoder;

/// With 128 bits, the odds that two of a billion states share one are below 1 in 10^20.
pub(crate) type Fingerprint = u128;

/// `buffer` only saves an allocation.
pub(crate) fn fingerprint(state: &impl Serialize, buffer: &mut Vec<u8>) -> Fingerprint {
    buffer.clear();
    run::forget_tokens();
    let written = with_hook(&CANONICAL, Some(&run::Canon), || {
        state.serialize(&mut Encoder(buffer))
    });
    if let Err(error) = written {
        panic!("the tree or the world cannot be serialized: {error}");
    }
    xxhash_rust::xxh3::xxh3_128(buffer)
}
