//! Starts the server of a command that has a page.

use bt_live::__private::{Call, Reply, serve_with};
use bt_live::LiveView;

use crate::{Failure, output};

#[derive(Clone, Copy, clap::Args)]
pub struct Port {
    /// The page's port on 127.0.0.1; 0 picks a free one [default: 7437, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Port {
    /// Serves, and prints what to do at which URL.
    pub fn serve(
        self,
        verb: &str,
        extension: impl Fn(&Call) -> Option<Reply> + Send + Sync + 'static,
    ) -> Result<LiveView, Failure> {
        let view = serve_with(self.port, extension).and_then(LiveView::allow_changes);
        let view = view.map_err(|cause| {
            Failure::Usage(match self.port {
                Some(port) => {
                    format!("cannot serve on port {port}: {cause}; `--port 0` picks a free one")
                }
                None => format!("cannot serve the page: {cause}"),
            })
        })?;
        output::result(&format!("{verb} at {}\n", view.url()))?;
        Ok(view)
    }
}
