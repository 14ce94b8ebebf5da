//! Receives what the Competitive Companion browser extension posts to this machine.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::CompanionProblem;
use crate::text::escape;
use crate::units::{MIB, show_size};

/// One of the ports that the extension posts to by default.
pub const DEFAULT_PORT: u16 = 10043;
const MOST_HEAD: usize = 16 << 10;
const MOST_BODY: u64 = 16 * MIB;
const MOST_TESTS: usize = 1000;
/// The time for a whole request, so that one that stalls does not block the next for long.
const TIMEOUT: Duration = Duration::from_secs(5);

pub fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; see --port"))
}

/// Reads one request, calls `save` with it, and sends the status.
pub fn serve<T>(
    mut stream: TcpStream,
    save: impl FnOnce(&CompanionProblem) -> Result<T>,
) -> Result<T> {
    let result = read_problem(&mut stream).and_then(|problem| save(&problem));
    let status = if result.is_ok() { "200 OK" } else { "400 Bad Request" };
    // The extension does not wait for the answer.
    let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    result
}

fn read_problem(stream: &mut TcpStream) -> Result<CompanionProblem> {
    let deadline = Instant::now() + TIMEOUT;
    let mut bytes = Vec::new();
    let mut read_more = |bytes: &mut Vec<u8>| {
        let mut chunk = [0; MOST_HEAD];
        stream
            .set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))
            .ok()
            .context("it timed out")?;
        let count =
            stream.read(&mut chunk).ok().filter(|&count| count > 0).context("it is incomplete")?;
        bytes.extend(&chunk[..count]);
        anyhow::Ok(())
    };
    let body = loop {
        read_more(&mut bytes)?;
        match body_range(&bytes)? {
            Some(body) => break body,
            None => ensure!(
                bytes.len() <= MOST_HEAD,
                "its headers are over the limit of {}",
                show_size(MOST_HEAD as u64)
            ),
        }
    };
    while bytes.len() < body.end {
        read_more(&mut bytes)?;
    }
    let problem: CompanionProblem = serde_json::from_slice(&bytes[body]).map_err(|error| {
        anyhow::anyhow!(
            "it is not a problem from Competitive Companion: {}",
            escape(error.to_string())
        )
    })?;
    ensure!(problem.tests.len() <= MOST_TESTS, "it has more than {MOST_TESTS} samples");
    Ok(problem)
}

/// The position of the request's body, once all the headers have arrived.
fn body_range(bytes: &[u8]) -> Result<Option<std::ops::Range<usize>>> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(start) =
        request.parse(bytes).context("it is not an HTTP request")?
    else {
        return Ok(None);
    };
    ensure!(request.method == Some("POST"), "it is not a POST request");
    let header = |name| {
        let header =
            request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value))
    };
    // Any page that is open in the browser can post to this port, but it cannot hide where it is from.
    if let Some(origin) = header("origin")
        && !origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    {
        bail!("it comes from the page {}, and not from an extension", escape(&*origin));
    }
    let length: u64 = header("content-length")
        .and_then(|length| length.trim().parse().ok())
        .context("it does not give its length")?;
    ensure!(length <= MOST_BODY, "it is over the limit of {}", show_size(MOST_BODY));
    Ok(Some(start..start + length as usize))
}
