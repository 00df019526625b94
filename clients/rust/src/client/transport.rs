//! One request, with its retries.

use std::time::{Duration, Instant};

use serde_json::{json, Value};
use ureq::http::{Response, Uri};
use ureq::{Agent, Body, RequestBuilder, SendBody};

use super::upload::stream;
use super::Progress;
use crate::{Error, Plka};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const POLL_TIMEOUT: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Enough to outlast a dropped connection, few enough that a wrong URL fails in seconds.
const CONNECTION_ATTEMPTS: u32 = 4;
/// A proof or a job grows only with the public inputs. This holds a proof with every row public.
const LARGEST_ANSWER: u64 = 1 << 32;

pub enum Request<'a> {
    Get(&'a str),
    /// A GET about an accepted job, which is worth waiting for while the server restarts.
    Poll(&'a str),
    Post {
        path: &'a str,
        body: &'a Plka<'a>,
        progress: fn(u64, u64) -> Progress<'static>,
        as_job: bool,
        /// The same for each attempt, so that a lost answer doesn't make a second job.
        idempotency_key: String,
    },
}

pub struct Answer {
    pub status: u16,
    content_type: String,
    retry_after: Option<Duration>,
    body: Vec<u8>,
}

type Reporter = dyn Fn(Progress) + Send + Sync;

pub struct Transport {
    agent: Agent,
    base_url: String,
    pub api_key: Option<String>,
    pub retry_for: Duration,
    pub timeout: Duration,
    pub on_progress: Option<Box<Reporter>>,
}

impl Transport {
    pub fn new(url: &str) -> Result<Self, Error> {
        let uri = url.parse::<Uri>().unwrap_or_default();
        match uri.scheme_str() {
            Some("https") if !cfg!(feature = "tls") => {
                return Err(Error::Invalid("An https:// URL needs the plonkd crate's \"tls\" feature.".into()))
            }
            Some("http" | "https") if uri.query().is_none() => {}
            _ => return Err(Error::Invalid(format!("\"{url}\" is not a server's URL, like http://127.0.0.1:8080."))),
        }
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // A redirect would turn a POST into a GET, or take the witness to a host that wasn't named.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("plonkd-rust/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().into(),
            base_url: url.trim_end_matches('/').into(),
            api_key: None,
            retry_for: Duration::from_secs(600),
            timeout: Duration::from_secs(3600),
            on_progress: None,
        })
    }

    pub fn report(&self, progress: Progress) {
        if let Some(report) = &self.on_progress {
            report(progress);
        }
    }

    /// A successful answer, or the error that is left when no retry is worth making.
    pub fn send(&self, request: &Request) -> Result<Answer, Error> {
        let mut first_failure = None;
        let mut backoff = FIRST_PAUSE;
        let mut lost_connections = 0;
        loop {
            let (error, asked_pause) = match self.attempt(request) {
                Ok(answer) if (200..300).contains(&answer.status) => return Ok(answer),
                Ok(answer) => (answer.error(), answer.retry_after),
                Err(error) => (error, None),
            };
            let (error, transient) = match error {
                Error::Server(problem) if matches!(problem.status, 429 | 503) => (Error::Busy(problem), true),
                error if is_lost_connection(&error) => {
                    lost_connections += 1;
                    (error, matches!(request, Request::Poll(_)) || lost_connections < CONNECTION_ATTEMPTS)
                }
                error => (error, false),
            };
            // Jitter keeps clients that were refused together from returning together.
            let pause = asked_pause.unwrap_or_default() + backoff.mul_f64(0.5 + zksync_bellman::rand::random::<f64>());
            if !transient || first_failure.get_or_insert_with(Instant::now).elapsed() + pause > self.retry_for {
                return Err(error);
            }
            self.report(Progress::Retrying { after: pause, cause: &error });
            std::thread::sleep(pause);
            backoff = LONGEST_PAUSE.min(backoff * 2);
        }
    }

    fn attempt(&self, request: &Request) -> Result<Answer, Error> {
        let url = |path: &str| format!("{}{path}", self.base_url);
        let response = match request {
            Request::Get(path) => self.prepare(self.agent.get(url(path)), self.timeout).call(),
            Request::Poll(path) => self.prepare(self.agent.get(url(path)), POLL_TIMEOUT).call(),
            Request::Post { path, body, progress, as_job, idempotency_key } => {
                let size = body.size();
                let mut post = self
                    .prepare(self.agent.post(url(path)), self.timeout)
                    .header("content-type", "application/octet-stream")
                    .header("content-length", size)
                    .header("idempotency-key", idempotency_key)
                    // Lets the server refuse before gigabytes are sent.
                    .header("expect", "100-continue");
                if *as_job {
                    post = post.header("prefer", "respond-async");
                }
                let report = |sent| self.report(progress(sent, size));
                stream(body, &report, |reader| post.send(SendBody::from_reader(reader)))?
            }
        };
        response.and_then(Answer::read).map_err(|error| match error {
            ureq::Error::Http(error) => Error::Invalid(format!("The URL or the API key can't be sent: {error}.")),
            error => Error::Connection(format!("{}: {error}", self.base_url)),
        })
    }

    fn prepare<B>(&self, request: RequestBuilder<B>, timeout: Duration) -> RequestBuilder<B> {
        let request = request.config().timeout_global(Some(timeout)).build();
        match &self.api_key {
            Some(key) => request.header("authorization", format!("Bearer {key}")),
            None => request,
        }
    }
}

/// Also when a gateway says that it lost the server.
fn is_lost_connection(error: &Error) -> bool {
    match error {
        Error::Connection(_) => true,
        Error::Server(problem) => matches!(problem.status, 502 | 504),
        _ => false,
    }
}

impl Answer {
    fn read(mut response: Response<Body>) -> Result<Self, ureq::Error> {
        let retry_after = response.headers().get("retry-after").and_then(|value| value.to_str().ok());
        Ok(Self {
            status: response.status().as_u16(),
            content_type: response.body().mime_type().unwrap_or("untyped").into(),
            retry_after: retry_after.and_then(|text| text.parse::<u32>().ok()).map(|s| Duration::from_secs(s.into())),
            body: response.body_mut().with_config().limit(LARGEST_ANSWER).read_to_vec()?,
        })
    }

    pub fn json(&self) -> Result<Value, Error> {
        serde_json::from_slice(&self.body).map_err(|_| self.unexpected("JSON"))
    }

    pub fn binary(self) -> Result<Vec<u8>, Error> {
        match self.content_type.as_str() {
            "application/octet-stream" => Ok(self.body),
            _ => Err(self.unexpected("application/octet-stream")),
        }
    }

    fn unexpected(&self, expected: &str) -> Error {
        Error::UnexpectedAnswer(format!("The answer is {}, not {expected}", self.content_type))
    }

    fn error(&self) -> Error {
        let problem = self.json().ok().filter(|problem| problem["detail"].is_string()).unwrap_or_else(
            || json!({ "detail": String::from_utf8_lossy(&self.body).trim().chars().take(200).collect::<String>() }),
        );
        Error::from_problem(self.status, &problem)
    }
}
