//! Finds two branches that keep aborting each other.

use std::collections::BTreeMap;
use std::fmt;

use bt_core::NodeInfo;

use super::outline::Row;

/// An oscillation takes this many switches in a row, each within `PATIENCE` seconds of the last.
const SWITCHES: u32 = 6;
const PATIENCE: f64 = 1.0;
/// An oscillation counts as going on for this many seconds after its last switch, so it can be read.
#[cfg(feature = "view")]
const LINGERING: f64 = 3.0;

/// Two children of one node that took over from each other six times in a row or more, each time
/// by an abort and within a second. It displays as a warning that names both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Oscillation {
    /// The tops of the two branches.
    pub branches: [&'static NodeInfo; 2],
    /// The most switches in a row.
    pub switches: u32,
}

impl fmt::Display for Oscillation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, other] =
            (self.branches).map(|branch| format!("{branch} ({}:{})", branch.file(), branch.line()));
        let switches = self.switches;
        write!(
            f,
            "{one} and {other} keep aborting each other: {switches} times in a row"
        )
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Switches(BTreeMap<[usize; 2], Streak>);

#[derive(Clone, Debug, Default)]
struct Streak {
    winner: usize,
    time: f64,
    length: u32,
    longest: u32,
}

impl Switches {
    pub fn note(&mut self, loser: usize, winner: usize, time: f64) {
        let pair = [loser.min(winner), loser.max(winner)];
        let streak = self.0.entry(pair).or_default();
        let goes_on = streak.winner == loser && time - streak.time <= PATIENCE;
        streak.length = if goes_on {
            streak.length.saturating_add(1)
        } else {
            1
        };
        streak.longest = streak.longest.max(streak.length);
        (streak.winner, streak.time) = (winner, time);
    }

    #[cfg(feature = "view")]
    pub fn ongoing(&self, rows: &[Row], now: f64) -> impl Iterator<Item = Oscillation> {
        let streaks = self.0.iter();
        let ongoing =
            streaks.filter(move |(_, it)| it.length >= SWITCHES && now - it.time <= LINGERING);
        ongoing.map(|(pair, streak)| Oscillation {
            branches: pair.map(|row| rows[row].node),
            switches: streak.length,
        })
    }

    pub fn oscillations(&self, rows: &[Row]) -> Vec<Oscillation> {
        let long = self
            .0
            .iter()
            .filter(|(_, streak)| streak.longest >= SWITCHES);
        long.map(|(pair, streak)| Oscillation {
            branches: pair.map(|row| rows[row].node),
            switches: streak.longest,
        })
        .collect()
    }
}
