//! A `Crowd`'s ids, turns and batches. `sleep` has what it leaves out.

use bt_core::{AgentId, Crowd, Quiet};

use crate::run::*;

behavior_tree! {
    #[derive(Debug)]
    struct Clerk { #[arg] nap: f32, seen: f32 }
    fn tick(&mut self, cx: &mut (), dt: f32) { sequence { self.seen += dt, wait(self.nap) } }
}

fn crowd(naps: impl IntoIterator<Item = f32>) -> (Crowd<Clerk>, Vec<AgentId>) {
    let mut crowd = Crowd::new();
    let ids = naps
        .into_iter()
        .map(|nap| crowd.insert(Clerk::new(nap)))
        .collect();
    (crowd, ids)
}

/// The index and the `dt` of each agent that a frame ticks.
fn frame(crowd: &mut Crowd<Clerk>, dt: f32) -> Vec<(usize, f32)> {
    let mut ticked = Vec::new();
    crowd.tick(dt, |id, tree, dt| {
        ticked.push((id.index(), dt));
        tree.tick(&mut (), dt)
    });
    ticked
}

#[test]
fn a_stale_id_is_refused_though_its_index_is_used_again() {
    let (mut crowd, ids) = crowd([5.0; 70]);
    assert!(ids.iter().map(|id| id.index()).eq(0..70));
    frame(&mut crowd, 1.0);
    frame(&mut crowd, 1.0);
    let removed = crowd.remove(ids[66]).unwrap();
    assert!(removed.explain().to_string().contains("3.00 s left"));
    crowd.remove(ids[3]).unwrap();
    let newcomer = crowd.insert(Clerk::new(9.0));
    assert_eq!((newcomer.index(), crowd.len(), crowd.awake()), (3, 69, 1));
    for stale in [ids[3], ids[66]] {
        assert!(crowd.peek(stale).is_none() && crowd.get(stale).is_none());
        assert!(crowd.get_mut(stale).is_none() && crowd.remove(stale).is_none());
    }
    assert_eq!(frame(&mut crowd, 1.0), [(3, 1.0)]);
    assert_eq!(frame(&mut crowd, 2.0).len(), 68);
    assert_eq!(crowd.awake(), 68);
    assert_eq!(
        crowd.iter().nth(3).map(|(id, clerk)| (id, clerk.nap)),
        Some((newcomer, 9.0))
    );
}

#[test]
fn looking_lets_an_agent_sleep_on_and_changing_wakes_it() {
    let (mut crowd, ids) = crowd([9.0; 3]);
    frame(&mut crowd, 1.0);
    frame(&mut crowd, 2.0);
    assert!(
        crowd
            .get(ids[0])
            .unwrap()
            .explain()
            .to_string()
            .contains("6.00 s left")
    );
    crowd.get_mut(ids[2]).unwrap();
    assert_eq!(frame(&mut crowd, 1.0), [(2, 1.0)]);
    assert_eq!(crowd.iter_mut().count(), 3);
    assert_eq!(frame(&mut crowd, 1.0).len(), 3);
    assert_eq!(frame(&mut crowd, 3.5), []);
    assert_eq!(frame(&mut crowd, 0.5).len(), 3);
}

#[test]
fn a_sleeper_wakes_on_time_however_long_the_crowd_has_run() {
    let (mut crowd, _) = crowd([3.0, 100_000.0]);
    let mut ticks = [0; 2];
    for _ in 0..400_000 {
        for (index, _) in frame(&mut crowd, 0.25) {
            ticks[index] += 1;
        }
    }
    // Each nap takes one tick to begin and one to end.
    assert_eq!(ticks[0], 66_667);
    assert!((2..=4).contains(&ticks[1]), "{ticks:?}");
    frame(&mut crowd, 0.25);
    assert_eq!(frame(&mut crowd, f32::NAN), []);
    assert_eq!(frame(&mut crowd, f32::INFINITY).len(), 2);
}

#[test]
fn exactly_those_who_are_due_are_ticked_whatever_the_frames_and_the_naps() {
    let mut dice = fastrand::Rng::with_seed(1);
    // Those who never sleep make the first blocks dense, and the rest reach a second page.
    let nap = |index| f32::from(dice.u16(..if index < 100 { 1 } else { 3800 })) / 64.0;
    let naps: Vec<_> = (0..4300).map(nap).collect();
    let (mut crowd, ids) = crowd(naps.iter().copied());
    let mut plain: Vec<_> = naps.into_iter().map(Clerk::new).collect();
    let paces = [(3, 0.0), (700, 1.0), (60, 640.0), (2, 1e8), (500, 2.0)];
    for (frames, sixty_fourths) in paces {
        for _ in 0..frames {
            let dt = sixty_fourths * f32::from(dice.u8(..4)) / 64.0;
            let roused = dice.usize(..ids.len());
            crowd.get_mut(ids[roused]).unwrap();
            let mut due = Vec::new();
            for (index, clerk) in plain.iter_mut().enumerate() {
                if index == roused || clerk.quiet_for() <= dt.into() {
                    due.push((index, dt));
                }
                clerk.tick(&mut (), dt);
            }
            assert_eq!(frame(&mut crowd, dt), due);
        }
    }
}

#[test]
fn under_a_budget_all_take_turns_and_nobody_loses_time() {
    let (mut crowd, _) = crowd([0.0; 150]);
    crowd.set_budget(Some(40));
    let mut turns = [0; 150];
    for _ in 0..15 {
        let ticked = frame(&mut crowd, 1.0);
        assert!(ticked.len() == 40 && ticked.is_sorted());
        for (index, _) in ticked {
            turns[index] += 1;
        }
    }
    assert_eq!(turns, [4; 150]);
    crowd.set_budget(None);
    frame(&mut crowd, 1.0);
    assert!(crowd.iter().all(|(_, clerk)| clerk.seen == 16.0));
}

#[test]
fn a_sleeper_that_is_passed_over_is_owed_only_the_time_since_it_was_due() {
    let (mut crowd, _) = crowd([3.0; 2]);
    frame(&mut crowd, 1.0);
    crowd.set_budget(Some(1));
    let frames = [(); 3].map(|()| frame(&mut crowd, 1.0));
    assert_eq!(frames, [vec![], vec![(0, 1.0)], vec![(1, 2.0)]]);
}

#[test]
fn batches_share_a_frame_among_threads() {
    let (mut crowd, _) = crowd([0.0; 300]);
    let mut times = vec![0.0; 300];
    drop(crowd.batches(1.0, 64));
    std::thread::scope(|scope| {
        for (batch, times) in crowd
            .batches(2.0, 128)
            .into_iter()
            .zip(times.chunks_mut(128))
        {
            let first = batch.indices().start;
            scope.spawn(move || {
                batch.tick(|id, tree, dt| {
                    times[id.index() - first] += dt;
                    tree.tick(&mut (), dt)
                });
            });
        }
    });
    assert_eq!(times, [3.0; 300]);
}
