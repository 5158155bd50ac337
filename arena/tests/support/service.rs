//! A stand-in for an OpenAI-compatible service, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

/// One request, as the service got it.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// Among all that it got, from 0.
    pub(crate) number: usize,
    pub(crate) time: Instant,
    /// The request line and the headers, in lower case.
    pub(crate) head: String,
    pub(crate) body: Value,
}

impl Call {
    pub(crate) fn message(&self, index: usize) -> Option<&str> {
        self.body["messages"][index]["content"].as_str()
    }

    /// The names that its first message lists.
    pub(crate) fn actions(&self) -> Vec<&str> {
        let (_, listed) = self.message(0).unwrap().split_once("Your legal actions:\n").unwrap();
        listed.lines().next().unwrap().split(", ").collect()
    }
}

/// A status with any headers after it, and a body. With no status the connection is just closed.
pub(crate) struct Reply(pub(crate) String, pub(crate) String);

impl Reply {
    /// It counts 100 tokens in and 10 out.
    pub(crate) fn completion(text: &str, finish_reason: &str) -> Self {
        let message = json!({ "role": "assistant", "content": text });
        let choice = json!({ "index": 0, "message": message, "finish_reason": finish_reason });
        let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110 });
        Self("200 OK".into(), json!({ "choices": [choice], "usage": usage }).to_string())
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::completion(text, "stop")
    }

    pub(crate) fn error(status: &str, error: Value) -> Self {
        Self(status.into(), json!({ "error": error }).to_string())
    }
}

/// It serves until the test's process ends.
pub(crate) struct Service {
    pub(crate) url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Service {
    /// `answer` runs on a thread for each call, and so may wait.
    pub(crate) fn start(answer: impl Fn(&Call) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let (calls, answer) = (Arc::<Mutex<Vec<_>>>::default(), Arc::new(answer));
        let service = Self { url, calls: calls.clone() };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (calls, answer) = (calls.clone(), answer.clone());
                std::thread::spawn(move || serve(&stream, &calls, &*answer));
            }
        });
        service
    }

    pub(crate) fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: &TcpStream,
    calls: &Mutex<Vec<Call>>,
    answer: &dyn Fn(&Call) -> Reply,
) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = Vec::from_iter(head).join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length?)).ok()?;
    let call = {
        let mut calls = calls.lock().unwrap();
        let call = Call { number: calls.len(), time: Instant::now(), head, body };
        calls.push(call.clone());
        call
    };
    let Reply(status, body) = Some(answer(&call)).filter(|reply| !reply.0.is_empty())?;
    let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
    write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\nConnection: close\r\n\r\n{body}").ok()
}
