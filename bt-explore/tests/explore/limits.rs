//! A search that is cut short never passes, and threads change nothing.

use bt_explore::Explorer;

use crate::{frames, tree};

fn counter(end: u32) -> Explorer<'static, (), u32> {
    Explorer::new((), 0, move |(), count, _| *count = end.min(*count + 1))
}

#[test]
fn the_limit_makes_a_report_incomplete() {
    let run = |limit| {
        counter(99)
            .always("small", |(), count| *count < 7)
            .always("even smaller than 200", |(), count| *count < 200)
            .can_always_reach("end", |(), count| *count == 99)
            .limit(limit)
            .run()
    };
    assert!(run(100).is_complete());
    let report = run(99);
    assert_eq!((report.is_complete(), report.states()), (false, 99));
    assert_eq!(
        [frames(&report, "small"), frames(&report, "end")],
        [Some(7), None]
    );
    let text = report.to_string();
    assert!(text.starts_with("The search is incomplete: it stopped at its limit of 99 states"));
    assert!(
        text.contains("\"end\" is undecided") && !text.contains("holds"),
        "{text}"
    );
    assert!(!counter(99).limit(5).run().is_ok());
}

#[test]
fn a_dead_end_is_found_before_the_limit() {
    let report = Explorer::new((), 0_i32, |(), count, choice| {
        *count = if *count < 0 || *count == 3 && choice.flag() {
            -1
        } else {
            *count + 1
        };
    })
    .can_always_reach("far", |(), count| *count > 1_000)
    .limit(50)
    .run();
    assert_eq!(
        (report.is_complete(), frames(&report, "far")),
        (false, Some(4))
    );
}

#[test]
fn a_choice_that_is_too_wide_stops_the_search() {
    let report = Explorer::new((), 0, |(), number, choice| *number = choice.below(u32::MAX)).run();
    assert!(!report.is_complete());
    assert!(
        report
            .to_string()
            .contains("1000000 combinations of choices in one frame")
    );
}

#[test]
#[should_panic(expected = "more than 1000 choices")]
fn an_endless_frame_is_refused() {
    let _ = Explorer::new((), (), |(), (), choice| while !choice.flag() {}).run();
}

#[test]
fn progress_ends_with_the_reports_counts() {
    let mut seen = Vec::new();
    let states = counter(9)
        .on_progress(|progress| seen.push(progress))
        .run()
        .states();
    let last = seen.last().unwrap();
    assert_eq!((last.states, last.waiting, last.frames), (states, 0, 10));
    assert!(seen[0].waiting > 0);
}

tree!(Walker, |place: [u8; 2]| reactive_selector {
    reactive_sequence { place[0] > place[1], repeat { place[1] += 1 } },
    cooldown(1.0) { repeat { place[0] = (place[0] + 2) % 30 } },
});

#[test]
fn the_report_is_the_same_with_any_number_of_threads() {
    for limit in [300, 100_000] {
        let [alone, together] = [1, 5].map(|threads| {
            Explorer::new(Walker::new(), [0, 0], |walker, place, choice| {
                place[1] = (place[1] + choice.among(&[0, 1, 7, 29])) % 30;
                let _ = walker.tick(place, 0.25);
            })
            .always("apart", |_, place| *place != [20, 3])
            .can_always_reach("odd", |_, place| place[0] == 1)
            .threads(threads)
            .limit(limit)
            .run()
        });
        assert_eq!(alone.is_complete(), limit > 300);
        assert_eq!(
            alone.oscillations().len(),
            usize::from(limit > 300),
            "{alone}"
        );
        assert_eq!(alone.to_string(), together.to_string());
    }
}
