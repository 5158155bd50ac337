//! Runs a server on a free port of the loopback address, and asks it things.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Folder;

/// A process that is killed on drop.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub(crate) struct Server {
    pub(crate) process: Running,
    /// As `127.0.0.1:PORT`.
    pub(crate) address: String,
    log: Arc<Mutex<String>>,
}

#[derive(Debug)]
pub(crate) struct Response {
    pub(crate) status: u16,
    /// In lower case.
    pub(crate) head: String,
    pub(crate) body: String,
}

impl Response {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Server {
    #[track_caller]
    pub(crate) fn start(folder: &Folder, arguments: &str) -> Self {
        Self::of(folder, &format!("serve {arguments}"))
    }

    /// Any command that serves.
    #[track_caller]
    pub(crate) fn of(folder: &Folder, command: &str) -> Self {
        let mut process = Running(folder.command(&format!("{command} --port 0")).spawn().unwrap());
        let (mut log, mut line) = (BufReader::new(process.0.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let (_, rest) = line.split_once("http://").unwrap_or_else(|| panic!("{line}"));
        let (address, later) =
            (rest.split('/').next().unwrap().to_owned(), Arc::new(Mutex::new(String::new())));
        let noted = later.clone();
        std::thread::spawn(move || {
            log.lines()
                .map_while(Result::ok)
                .for_each(|line| *noted.lock().unwrap() += &(line + "\n"))
        });
        Self { process, address, log: later }
    }

    /// What it has written since its address.
    pub(crate) fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Sends `request` as it is, and reads until the server closes.
    pub(crate) fn raw(&self, request: impl AsRef<[u8]>) -> Response {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        // A refusal may come, and the connection end, before all has been sent.
        stream.write_all(request.as_ref()).ok();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).ok();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_else(|| panic!("{text}"));
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            body: body.to_owned(),
        }
    }

    /// `start` is a method and a path. Each of `headers` ends in CRLF.
    pub(crate) fn send(&self, start: &str, headers: &str, body: impl AsRef<[u8]>) -> Response {
        let (host, length) = (&self.address, body.as_ref().len());
        let head = format!(
            "{start} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
        );
        self.raw([head.as_bytes(), body.as_ref()].concat())
    }

    pub(crate) fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path}"), "", "")
    }

    /// The body of a page that must exist.
    #[track_caller]
    pub(crate) fn page(&self, path: &str) -> String {
        let response = self.get(path);
        assert_eq!(response.status, 200, "{path}: {}", response.body);
        response.body
    }

    pub(crate) fn post(&self, path: &str, body: Value) -> Response {
        self.send(&format!("POST {path}"), "Content-Type: application/json\r\n", body.to_string())
    }
}

/// Has a server under [`Proxy::PATH`], as a web server in front of it would.
pub(crate) struct Proxy {
    /// That of the server's first page.
    pub(crate) url: String,
    /// The requests for anything else.
    pub(crate) strays: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    pub(crate) const PATH: &str = "/under/arena/";

    pub(crate) fn before(server: &Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}{}", listener.local_addr().unwrap(), Self::PATH);
        let (address, strays) = (server.address.clone(), Arc::new(Mutex::new(Vec::new())));
        let noted = strays.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (address, noted) = (address.clone(), noted.clone());
                std::thread::spawn(move || Self::relay(client, &address, &noted).ok());
            }
        });
        Self { url, strays }
    }

    /// Passes on one request and its answer.
    fn relay(client: TcpStream, to: &str, strays: &Mutex<Vec<String>>) -> std::io::Result<()> {
        let (mut request, mut line) = (BufReader::new(client.try_clone()?), String::new());
        request.read_line(&mut line)?;
        let Some((method, rest)) = line.split_once(&format!(" {}", Self::PATH)) else {
            strays.lock().unwrap().extend(line.lines().map(str::to_owned));
            return Ok(());
        };
        let mut server = TcpStream::connect(to)?;
        write!(server, "{method} /{rest}Connection: close\r\n")?;
        let mut answer = server.try_clone()?;
        std::thread::spawn(move || std::io::copy(&mut request, &mut server).ok());
        std::io::copy(&mut answer, &mut &client)?;
        client.shutdown(std::net::Shutdown::Both)
    }
}

/// Tries `get` until it gives something.
#[track_caller]
pub(crate) fn eventually<T>(mut get: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = get() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "it never came");
        std::thread::sleep(Duration::from_millis(20));
    }
}
