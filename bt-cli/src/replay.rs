//! `bt replay`

use std::path::PathBuf;

use crate::serve::Port;
use crate::{Failure, output};

#[derive(clap::Args)]
pub struct Replay {
    /// A recording, from `bt run --record` or from a game
    file: PathBuf,
    #[command(flatten)]
    port: Port,
}

impl Replay {
    pub fn run(&self) -> Result<(), Failure> {
        let name = self.file.display();
        let replay = bt_live::__private::Replay::open(&self.file);
        let replay =
            replay.map_err(|cause| Failure::Usage(format!("cannot open `{name}`: {cause}")))?;
        if replay.is_cut {
            output::message(&format!(
                "note: `{name}` was cut short, and opens up to the cut"
            ));
        }
        let _view = self.port.serve("Replay", move |call| replay.answer(call))?;
        loop {
            std::thread::park();
        }
    }
}
