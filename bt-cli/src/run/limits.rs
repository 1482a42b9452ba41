//! Refuses a scene that would take the machine's memory or minutes to open.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bt_world::Scene;

use crate::Failure;

const MAX_BYTES: usize = 4_000_000;
const MAX_OBSTACLES: usize = 5_000;
/// Each agent keeps a few bytes for each node of its tree.
const MAX_NODES_OF_ALL_AGENTS: usize = 100_000_000;

#[derive(clap::Args)]
pub struct Limits {
    /// Open a scene of any size, whatever memory and time that takes
    #[arg(long)]
    no_limits: bool,
}

impl Limits {
    pub fn load(&self, path: &Path) -> Result<Scene, Failure> {
        let (name, mut bytes) = (path.display(), Vec::new());
        // A pipe has no length to ask for.
        let enough = if self.no_limits {
            u64::MAX
        } else {
            MAX_BYTES as u64 + 1
        };
        File::open(path)
            .and_then(|file| file.take(enough).read_to_end(&mut bytes))
            .map_err(|cause| Failure::Usage(format!("{name}: cannot read the scene: {cause}")))?;
        self.allow(bytes.len() <= MAX_BYTES, || {
            format!(
                "{name}: the scene is larger than the limit of {} MB",
                MAX_BYTES / 1_000_000
            )
        })?;
        let scene = Scene::from_bytes(&bytes, path)?;
        let count = scene.obstacles.len();
        self.allow(count <= MAX_OBSTACLES, || {
            format!("{name}: the scene has {count} obstacles, and the limit is {MAX_OBSTACLES}")
        })?;
        Ok(scene)
    }

    pub fn check_crowd(&self, agents: usize, nodes: usize) -> Result<(), Failure> {
        self.allow(agents.saturating_mul(nodes) <= MAX_NODES_OF_ALL_AGENTS, || {
            let millions = MAX_NODES_OF_ALL_AGENTS / 1_000_000;
            format!("{agents} agents with {nodes} nodes each are over the limit of {millions} million nodes")
        })
    }

    fn allow(&self, is_within: bool, excess: impl FnOnce() -> String) -> Result<(), Failure> {
        if is_within || self.no_limits {
            return Ok(());
        }
        Err(Failure::Usage(format!(
            "{}; `--no-limits` runs it anyway",
            excess()
        )))
    }
}
