//! Generated code beside hand-written machines and interpreters. `docs/performance.md` describes
//! the workloads.

mod workloads;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

fn main() {
    let (warm_up, measurement) = (Duration::from_millis(300), Duration::from_secs(1));
    let criterion = Criterion::default()
        .warm_up_time(warm_up)
        .measurement_time(measurement);
    let mut criterion = criterion.sample_size(20).configure_from_args();
    for workload in workloads::all() {
        workload.assert_that_contenders_agree();
        let mut group = criterion.benchmark_group(workload.name);
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(workload.agents.into()));
        for contender in &workload.contenders {
            let mut crowd = None;
            group.bench_function(
                BenchmarkId::new(contender.name, workload.agents),
                |bencher| {
                    let crowd = crowd.get_or_insert_with(|| contender.warmed_up(workload.agents));
                    bencher.iter(|| crowd.frame());
                },
            );
        }
        group.finish();
    }
    criterion.final_summary();
}
