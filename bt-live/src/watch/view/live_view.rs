//! The view as a game uses it.

use std::any::type_name;
use std::fmt::{self, Display};
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bt_core::__private::Listener as OnEvent;
use bt_core::{ObjectId, Status, Trace, Tree};

use super::http::{Call, Reply};
use super::registry::Key;
use super::server::{Extension, Server};
use super::shared::Shared;
use super::token;
use crate::watch::listener::{Action, Listener, Subject};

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
    pub(super) shared: Arc<Shared>,
    server: Arc<Server>,
}

impl LiveView {
    /// Serves on 127.0.0.1, at port 7437 or, if that is taken, at a free one.
    ///
    /// # Errors
    ///
    /// If the system refuses a socket, a thread or random numbers.
    pub fn serve() -> io::Result<Self> {
        Self::on_loopback(None, |_| None)
    }

    pub(super) fn on_loopback(
        port: Option<u16>,
        extension: impl Fn(&Call) -> Option<Reply> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let extension: Extension = Arc::new(extension);
        let start = |port| Self::start((Ipv4Addr::LOCALHOST, port), Arc::clone(&extension));
        // Windows answers the latter for a port that it has reserved.
        let taken = [ErrorKind::AddrInUse, ErrorKind::PermissionDenied];
        match start(port.unwrap_or(DEFAULT_PORT)) {
            Err(error) if port.is_none() && taken.contains(&error.kind()) => start(0),
            outcome => outcome,
        }
    }

    /// Serves on this address. Port 0 picks a free one.
    ///
    /// Only a page with the token in [`url`](Self::url) is answered, but nothing is encrypted. The
    /// page must be opened by IP address or as `localhost`.
    ///
    /// # Errors
    ///
    /// If the address cannot be listened on, or the system refuses a thread or random numbers.
    pub fn serve_on(address: impl ToSocketAddrs) -> io::Result<Self> {
        Self::start(address, Arc::new(|_| None))
    }

    fn start(address: impl ToSocketAddrs, extension: Extension) -> io::Result<Self> {
        let addresses: Vec<_> = address.to_socket_addrs()?.collect();
        let listener = TcpListener::bind(&addresses[..])?;
        // No open page could find a port that the system picks.
        let token = if addresses.iter().any(|address| address.port() == 0) {
            token::fresh()
        } else {
            token::lasting(listener.local_addr()?.port())
        };
        let shared = Arc::new(Shared::new(token?));
        let server = Server::start(listener, Arc::clone(&shared), extension)?;
        Ok(Self {
            shared,
            server: Arc::new(server),
        })
    }

    /// Lets the page change the traced agent: set a key, send an event, force a node's result, or
    /// restart it.
    ///
    /// # Errors
    ///
    /// Never.
    pub fn allow_changes(self) -> io::Result<Self> {
        self.shared.allows_changes.store(true, Relaxed);
        Ok(self)
    }

    /// Shows objects by the names that this gives them. It is called during the traced agent's tick.
    pub fn name_objects(
        &self,
        name_of: impl Fn(ObjectId) -> Option<String> + Send + Sync + 'static,
    ) {
        Arc::make_mut(&mut self.shared.focus().glossary).names = Some(Arc::new(name_of));
    }

    /// Whether the page has met a breakpoint or asked for a stop. Ask once a frame, and if so skip
    /// the game's update. A game that never asks is never held up.
    #[must_use]
    pub fn should_pause(&self) -> bool {
        self.shared.focus().controls.should_pause()
    }

    /// Where to open the page on this machine, such as `http://127.0.0.1:7437/?token=3f9a…`.
    ///
    /// A program keeps its token for a fixed port in `~/.cache/bt`, so the address outlives a restart.
    #[must_use]
    pub fn url(&self) -> String {
        let mut address = self.server.address;
        if address.ip().is_unspecified() {
            address.set_ip(match address {
                SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
                SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            });
        }
        format!("http://{address}/?token={}", self.shared.token)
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
        if self.is_traced(Key::new(&agent, type_name::<T>()), &agent, tree) {
            self.agent(agent).tick(tree, cx, dt)
        } else {
            tree.tick_traced(cx, dt, |_, _| {})
        }
    }

    /// The view as a [`Listener`] to one agent, to listen together with others.
    pub fn agent(&self, agent: impl Hash + Display) -> impl Listener {
        AgentListener { view: self, agent }
    }

    /// Lists the agent, and tells whether it is the one that is traced.
    #[inline]
    fn is_traced(&self, key: Key, agent: &impl Display, tree: &dyn Tree) -> bool {
        if self.shared.seen.is_first_call(key) {
            self.shared
                .register(key, agent, tree.tree_name(), tree.nodes());
        }
        self.shared.is_traced(key)
    }
}

struct AgentListener<'a, A> {
    view: &'a LiveView,
    agent: A,
}

impl<A: Hash + Display> Listener for AgentListener<'_, A> {
    fn __listen(
        &mut self,
        subject: &mut dyn Subject,
        action: Action,
        on_event: OnEvent<'_>,
    ) -> Status {
        let key = Key::new(&self.agent, subject.type_name());
        if self.view.is_traced(key, &self.agent, subject.tree()) {
            self.view.shared.listen(key, subject, action, on_event)
        } else {
            subject.act(action, on_event)
        }
    }
}

impl fmt::Debug for LiveView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LiveView")
            .field(&self.server.address)
            .finish()
    }
}
