//! A page in the browser that shows one agent's tree as it runs.
//!
//! The game's threads write to [`Shared`], and the server's thread reads it. Neither holds a lock
//! for longer than a copy takes, and the game never touches a socket.

mod describe;
mod history;
mod roster;
mod routes;
mod server;
mod shared;

use std::fmt::{self, Display};
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;

use bt_core::{NodeInfo, Status, Trace, TraceEvent};

use history::Tick;
use roster::Key;
use server::Server;
use shared::Shared;

/// A fixed port lets an open page find the game again after a restart.
const DEFAULT_PORT: u16 = 7437;

/// Serves a page that draws a tree as it runs, with its blackboard and its last 30 seconds.
///
/// Tick your agents through [`tick`](Self::tick). The page lists them all, and only the one that it
/// has picked, at first the first, is traced. Clones share the server, which stops with the last.
///
/// ```
/// use bt_core::prelude::*;
/// use bt_live::LiveView;
///
/// behavior_tree! {
///     struct Sleeper;
///
///     fn tick(&mut self, cx: &mut (), dt: f32) {
///         wait(2.0)
///     }
/// }
///
/// let view = LiveView::serve()?;
/// println!("Watch at {}", view.url());
///
/// let mut sleepers = [Sleeper::new(), Sleeper::new()];
/// for (number, sleeper) in sleepers.iter_mut().enumerate() {
///     assert_eq!(view.tick(number, sleeper, &mut (), 0.5), Status::Running);
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct LiveView {
    shared: Arc<Shared>,
    server: Arc<Server>,
}

impl LiveView {
    /// Serves on 127.0.0.1, at port 7437 or, if that is taken, at a free one.
    ///
    /// # Errors
    ///
    /// If the system refuses a socket or a thread.
    pub fn serve() -> io::Result<Self> {
        match Self::serve_on((Ipv4Addr::LOCALHOST, DEFAULT_PORT)) {
            // Windows answers the latter for a port that it has reserved.
            Err(it)
                if matches!(
                    it.kind(),
                    ErrorKind::AddrInUse | ErrorKind::PermissionDenied
                ) =>
            {
                Self::serve_on((Ipv4Addr::LOCALHOST, 0))
            }
            outcome => outcome,
        }
    }

    /// Serves on this address. Port 0 picks a free one.
    ///
    /// There is no password: whoever reaches the address sees the trees and their blackboards. The
    /// page must be opened by IP address or as `localhost`.
    ///
    /// # Errors
    ///
    /// If the address cannot be listened on, or the system refuses a thread.
    pub fn serve_on(address: impl ToSocketAddrs) -> io::Result<Self> {
        let shared = Arc::new(Shared::new());
        let server = Server::start(TcpListener::bind(address)?, Arc::clone(&shared))?;
        Ok(Self {
            shared,
            server: Arc::new(server),
        })
    }

    /// Where to open the page on this machine, such as `http://127.0.0.1:7437/`.
    #[must_use]
    pub fn url(&self) -> String {
        let mut address = self.server.address;
        if address.ip().is_unspecified() {
            address.set_ip(match address {
                SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
                SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            });
        }
        format!("http://{address}/")
    }

    /// Ticks a tree exactly as its own `tick` would, and traces it if the page has picked it.
    ///
    /// `agent` tells it from the other trees of its type, and is its name in the list: an index, an
    /// entity or a string will do. Any number of threads may call this at once.
    ///
    /// Under a [`Runner`](bt_core::Runner):
    ///
    /// ```
    /// # use bt_core::{Runner, prelude::*};
    /// # behavior_tree! { struct Sleeper; fn tick(&mut self, cx: &mut (), dt: f32) { wait(2.0) } }
    /// # let view = bt_live::LiveView::serve()?;
    /// let mut runner = Runner::new(Sleeper::new()).with_interval(0.2);
    /// let status = runner.tick_with(0.25, |tree, dt| view.tick("Night watch", tree, &mut (), dt));
    /// assert_eq!(status, Some(Status::Running));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn tick<T: Trace<C>, C: ?Sized>(
        &self,
        agent: impl Hash + Display,
        tree: &mut T,
        cx: &mut C,
        dt: f32,
    ) -> Status {
        self.__tick_traced(agent, tree, cx, dt, |_, _| {})
    }

    #[doc(hidden)]
    pub fn __tick_traced<T: Trace<C>, C: ?Sized>(
        &self,
        agent: impl Hash + Display,
        tree: &mut T,
        cx: &mut C,
        dt: f32,
        listener: impl FnMut(&'static NodeInfo, TraceEvent),
    ) -> Status {
        let key = Key::new::<T>(&agent);
        if self.shared.roll.is_first_call(key) {
            self.shared
                .sign_in(key, &agent, tree.tree_name(), tree.nodes());
        }
        if !self.shared.is_traced(key) {
            return tree.tick_traced(cx, dt, listener);
        }
        let (status, tick) = Tick::trace(tree, cx, dt, listener);
        self.shared.record(key, tick);
        status
    }
}

impl fmt::Debug for LiveView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LiveView").field(&self.url()).finish()
    }
}

/// Draws a world beside the tree: its `ground`, and the `moment` that goes with the next traced
/// tick. `page/panels/world.js` gives their shapes.
#[cfg(feature = "reload")]
pub fn show_world(
    view: &LiveView,
    ground: impl FnOnce() -> serde_json::Value,
    moment: &serde_json::Value,
) {
    view.shared.ground.get_or_init(ground);
    view.shared.set_moment(moment.to_string().into());
}
