//! One thread that answers every page.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::{self, SocketAddr};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::{runtime, task};

use super::http::{Call, Reply};
use super::routes;
use super::shared::Shared;

/// A connection beyond this limit closes the oldest, so stalled clients neither use up memory nor
/// keep a page out.
const MAX_CONNECTIONS: usize = 32;
const MAX_REQUEST_BYTES: usize = 64 << 10;

/// An extension may answer a request before the view's own routes do.
pub(super) type Extension = Arc<dyn Fn(&Call) -> Option<Reply> + Send + Sync>;

pub(super) struct Server {
    pub address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub fn start(
        listener: net::TcpListener,
        shared: Arc<Shared>,
        extension: Extension,
    ) -> io::Result<Self> {
        let address = listener.local_addr()?;
        listener.set_nonblocking(true)?;
        let (stop, stopped) = oneshot::channel();
        let (report, started) = std::sync::mpsc::channel();
        // The runtime lives wholly on its thread, since the game may be inside one of its own.
        let serve = move || {
            let begin = || {
                let runtime = runtime::Builder::new_current_thread().enable_io().build()?;
                let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
                runtime.spawn(accept(listener, shared, extension));
                Ok(runtime)
            };
            match begin() {
                Ok(runtime) => {
                    drop(report);
                    _ = runtime.block_on(stopped);
                }
                Err(error) => _ = report.send(error),
            }
        };
        let thread = thread::Builder::new().name("bt-live view".to_owned());
        let running = Some((stop, thread.spawn(serve)?));
        started.recv().map_or(Ok(Self { address, running }), Err)
    }
}

/// Waits for the thread, so that the port is free afterward.
impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>, extension: Extension) {
    let mut connections = VecDeque::<task::JoinHandle<()>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process is most likely out of descriptors, so an immediate retry would fail too.
            thread::sleep(Duration::from_millis(10));
            task::yield_now().await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        if connections.len() == MAX_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
        }
        let conversation = serve_connection(stream, Arc::clone(&shared), Arc::clone(&extension));
        connections.push_back(task::spawn(conversation));
    }
}

async fn serve_connection(stream: TcpStream, shared: Arc<Shared>, extension: Extension) {
    _ = stream.set_nodelay(true);
    let service = service_fn(|request| async {
        let answer = |call| extension(&call).unwrap_or_else(|| routes::answer(&call, &shared));
        let call = Call::read(request, &shared.token).await;
        Ok::<_, Infallible>(call.map_or_else(|refusal| refusal, answer).0)
    });
    let mut http = http1::Builder::new();
    http.max_buf_size(MAX_REQUEST_BYTES);
    // A page that closes its connection is not an error.
    _ = http.serve_connection(TokioIo::new(stream), service).await;
}
