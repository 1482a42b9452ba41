//! Requests and answers, and who may make them.

use std::borrow::Cow;
use std::net::IpAddr;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{Request, Response, StatusCode};
use serde::Serialize;

const MAX_BODY_BYTES: usize = 16 << 20;
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'self'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

/// A request from the view's own page, with the token.
pub struct Call {
    head: Parts,
    /// The folder that the page loads from, which is named after the token.
    base: String,
    /// The request's body.
    pub body: Bytes,
}

impl Call {
    pub(super) async fn read(request: Request<Incoming>, token: &str) -> Result<Self, Reply> {
        let (head, body) = request.into_parts();
        admit(&head).map_err(|reason| Reply::refusal(403, reason))?;
        let mut call = Self {
            head,
            base: format!("/{token}"),
            body: Bytes::new(),
        };
        // A script's imports inherit its folder but not its query, and a cookie would go to every
        // other server on this host.
        let folder = call.head.uri.path().split('/').nth(1).unwrap_or_default();
        if !(is_equal(token, folder) || is_equal(token, &call.parameter("token"))) {
            let reason = "Open the address that the program has printed, with its token.";
            return Err(Reply::refusal(403, reason));
        }
        let body = Limited::new(body, MAX_BODY_BYTES).collect().await;
        let too_large = |_| Reply::refusal(413, "That is more than 16 MiB.");
        call.body = body.map_err(too_large)?.to_bytes();
        Ok(call)
    }

    /// Returns the request's method, and its path without the token.
    pub fn route(&self) -> (&str, &str) {
        let method = match self.head.method.as_str() {
            // hyper leaves the body out of the answer.
            "HEAD" => "GET",
            other => other,
        };
        let path = self.head.uri.path();
        (method, path.strip_prefix(&self.base).unwrap_or(path))
    }

    /// Replies with the file that is asked for, from a list of paths and texts.
    pub fn file(&self, files: &[(&str, &str)]) -> Option<Reply> {
        let path = Some(self.route().1.trim_start_matches('/')).filter(|path| !path.is_empty());
        let (path, text) = files
            .iter()
            .find(|(name, _)| *name == path.unwrap_or("index.html"))?;
        let media_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        Some(Reply::new(media_type, text.replace("/TOKEN", &self.base)))
    }

    /// Returns a parameter of the query, or an empty string if it is missing.
    pub fn parameter(&self, name: &str) -> Cow<'_, str> {
        let query = self.head.uri.query().unwrap_or_default();
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        pairs.find(|(key, _)| key == name).unwrap_or_default().1
    }
}

/// Compares two texts in a time that does not depend on where they differ.
fn is_equal(one: &str, other: &str) -> bool {
    let differences = one
        .bytes()
        .zip(other.bytes())
        .fold(0, |so_far, (a, b)| so_far | (a ^ b));
    one.len() == other.len() && differences == 0
}

/// Keeps other sites' pages out: one that calls the view has its own Origin, and one whose DNS name
/// was pointed at this machine has that name as its Host. The port may be a tunnel's.
fn admit(head: &Parts) -> Result<(), &'static str> {
    let host = head.headers.get(header::HOST);
    let host = host.and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_no_dns_name = |host: &Authority| {
        let name = host.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse::<IpAddr>().is_ok()
    };
    let host = host.filter(is_no_dns_name);
    let host = host.ok_or("Open the live view by IP address, or as localhost.")?;
    match head.headers.get(header::ORIGIN) {
        Some(origin) if *origin != format!("http://{host}") => {
            Err("The live view answers only its own page.")
        }
        _ => Ok(()),
    }
}

/// A reply is the HTTP response to a request.
pub struct Reply(pub(super) Response<String>);

impl Reply {
    /// Replies with data as JSON.
    pub fn data(data: &impl Serialize) -> Self {
        match serde_json::to_string(data) {
            Ok(json) => Self::new("application/json", json),
            Err(error) => Self::refusal(500, &error.to_string()),
        }
    }

    /// Refuses a request with a reason in plain text, for the page to show.
    #[must_use]
    pub fn refusal(status: u16, reason: &str) -> Self {
        let mut reply = Self::new("text/plain; charset=utf-8", reason.to_owned());
        *reply.0.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST);
        reply
    }

    fn new(media_type: &'static str, body: String) -> Self {
        let mut response = Response::new(body);
        for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
            (response.headers_mut()).insert(name, HeaderValue::from_static(value));
        }
        Self(response)
    }
}

/// Embeds the files of the `page` folder beside the caller.
#[doc(hidden)]
#[macro_export]
macro_rules! __page {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("page/", $path)))),*] };
}
