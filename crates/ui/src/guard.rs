//! Keeps other web pages from using the server.
//!
//! Any page that the user visits can send requests to loopback. It names itself in `Origin`, or, if
//! it has pointed its own domain at 127.0.0.1, in `Host`.

use axum::extract::Request;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-cache"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (HeaderName::from_static("cross-origin-opener-policy"), "same-origin"),
];

pub(crate) async fn admit(request: Request, next: Next) -> Response {
    if !is_own(request.headers()) {
        let refusal = "Only Torneio's own page, at 127.0.0.1 or localhost, may use this server.";
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Any port will do, since a tunnel from another machine may use another than ours.
fn is_own(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_loopback = |host: Authority| matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]");
    let mut origins = headers.get_all(header::ORIGIN).iter();
    host.parse().is_ok_and(is_loopback) && origins.all(|origin| *origin == format!("http://{host}"))
}
