//! The benchmark's trees, each as generated code, as a hand-written machine, and in interpreters.

pub mod agent;
pub mod deep;
pub mod guard;
pub mod hunter;
pub mod idle;
pub mod mixed;
mod peers;
pub mod wide;

use std::hint::black_box;
use std::rc::Rc;

use agent::Game;
use bt_core::Task;
use peers::{Bonsai, Boxed, Leaves, Lite, Shape, shapes};

/// Some agents, and one implementation of their tree.
pub trait Crowd {
    /// Ticks every agent once.
    fn frame(&mut self);

    fn checksum(&self) -> u32;

    fn aborts(&self) -> u32;
}

pub struct Workload {
    pub name: &'static str,
    pub agents: u32,
    pub contenders: Vec<Contender>,
}

pub struct Contender {
    pub name: &'static str,
    has_abort_hooks: bool,
    build: Box<dyn Fn(u32) -> Box<dyn Crowd>>,
}

pub fn all() -> Vec<Workload> {
    let guard = |name, agents| {
        let mut workload = Workload::of::<guard::Guard, guard::HandWritten, _>(name, agents);
        workload
            .contenders
            .push(Contender::new("bt, from a file", guard::FromFile::new));
        workload.with_peers(shapes::guard())
    };
    vec![
        guard("guard", 1),
        guard("guard", 10_000),
        guard("guard", 1_000_000),
        Workload::of::<deep::Deep2, deep::HandWritten<2>, _>("deep 2", 1)
            .with_peers(shapes::deep(2)),
        Workload::of::<deep::Deep16, deep::HandWritten<16>, _>("deep 16", 1)
            .with_peers(shapes::deep(16)),
        Workload::of::<deep::Deep64, deep::HandWritten<64>, _>("deep 64", 1)
            .with_peers(shapes::deep(64)),
        Workload::of::<wide::Wide, wide::HandWritten, _>("wide", 1).with_peers(shapes::wide()),
        Workload::of::<mixed::Mixed, mixed::HandWritten, _>("mixed", 10_000)
            .with_peers(shapes::mixed()),
        Workload::of::<hunter::Hunt, hunter::HandWritten, _>("hunter", 10_000)
            .with_peers(shapes::hunter()),
        Workload::of::<idle::Idle, idle::HandWritten, _>("idle", 1),
        Workload::of::<idle::Idle, idle::HandWritten, _>("idle", 10_000),
    ]
}

impl Workload {
    fn of<T: Task<G> + Default + 'static, H: Task<G> + Default + 'static, G: Game>(
        name: &'static str,
        agents: u32,
    ) -> Self {
        let contenders = vec![
            Contender::new("bt", T::default),
            Contender::new("hand-written", H::default),
        ];
        Self {
            name,
            agents,
            contenders,
        }
    }

    fn with_peers<G: Leaves>(mut self, shape: Shape<G>) -> Self {
        let shape = Rc::new(shape);
        let [boxed, bonsai, lite] = [Rc::clone(&shape), Rc::clone(&shape), shape];
        self.contenders
            .push(Contender::new("Box<dyn>", move || Boxed::new(&boxed)));
        // A million of these take gigabytes.
        if self.agents <= 10_000 {
            let crates = [
                Contender::new("bonsai-bt", move || Bonsai::new(&bonsai)),
                Contender::new("behavior-tree-lite", move || Lite::new(&lite)),
            ];
            self.contenders.extend(crates.map(|contender| Contender {
                has_abort_hooks: false,
                ..contender
            }));
        }
        self
    }

    /// # Panics
    ///
    /// Unless all contenders do the same work.
    pub fn assert_that_contenders_agree(&self) {
        let (sum, aborts) = self.contenders[0].sample();
        for contender in &self.contenders[1..] {
            let (their_sum, their_aborts) = contender.sample();
            assert_eq!(
                their_sum, sum,
                "the checksum of {} on {}",
                contender.name, self.name
            );
            if contender.has_abort_hooks {
                assert_eq!(
                    their_aborts, aborts,
                    "the aborts of {} on {}",
                    contender.name, self.name
                );
            }
        }
    }
}

impl Contender {
    fn new<G: Game, B: Task<G> + 'static>(
        name: &'static str,
        brain: impl Fn() -> B + 'static,
    ) -> Self {
        let build = move |agents| -> Box<dyn Crowd> {
            Box::new(
                (0..agents)
                    .map(|index| (G::new(index), brain()))
                    .collect::<Vec<_>>(),
            )
        };
        Self {
            name,
            has_abort_hooks: true,
            build: Box::new(build),
        }
    }

    /// Agents that have run long enough to be spread over the tree's branches.
    pub fn warmed_up(&self, agents: u32) -> Box<dyn Crowd> {
        let mut crowd = (self.build)(agents);
        (0..32).for_each(|_| crowd.frame());
        crowd
    }

    /// The checksum and aborts of 20 agents after 3,024 ticks.
    pub fn sample(&self) -> (u32, u32) {
        let mut crowd = (self.build)(20);
        (0..3_024).for_each(|_| crowd.frame());
        (crowd.checksum(), crowd.aborts())
    }
}

impl<G: Game, B: Task<G>> Crowd for Vec<(G, B)> {
    fn frame(&mut self) {
        let dt = black_box(1.0);
        for (game, brain) in self {
            game.advance();
            brain.tick(game, dt);
        }
    }

    fn checksum(&self) -> u32 {
        self.iter()
            .fold(0, |sum, (game, _)| sum.wrapping_add(game.checksum()))
    }

    fn aborts(&self) -> u32 {
        self.iter().map(|(game, _)| game.aborts()).sum()
    }
}
