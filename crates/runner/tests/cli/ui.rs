//! The server of `torneio ui`. `tests/browser` in the checkout tests its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::Desk;

struct Server {
    child: Child,
    /// Such as `127.0.0.1:7464`.
    host: String,
}

impl Server {
    fn start(desk: &Desk, arguments: &str) -> Server {
        let mut command = desk.command(format!("ui --no-open --port 0 {arguments}").trim_end());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = line.strip_prefix("http://").and_then(|rest| rest.strip_suffix('/')).unwrap();
        assert!(host.starts_with("127.0.0.1:"), "{line}");
        Server { host: host.to_owned(), child }
    }

    /// HTTP/1.0 has no chunks, and ends each reply by closing.
    fn send(&self, target: &str, headers: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let head = format!("{target} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream
    }

    fn begin(&self, route: &str, body: &[u8]) -> TcpStream {
        let headers = format!("Host: {}\r\nContent-Type: application/json\r\n", self.host);
        self.send(&format!("POST /api/{route}"), &headers, body)
    }

    fn post(&self, route: &str, request: Value) -> (u16, String) {
        reply(self.begin(route, request.to_string().as_bytes()))
    }

    /// The reply, or the last news of a search.
    fn ask(&self, route: &str, request: Value) -> Value {
        let (status, body) = self.post(route, request);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(body.lines().last().unwrap()).unwrap()
    }

    /// The run's overview, once it has rated so many games.
    fn run_of(&self, games: u64) -> Value {
        let played = |run: &Value| -> u64 {
            let ratings = run["games"][0]["ratings"].as_array().unwrap().iter();
            ratings.map(|rating| rating["games"].as_u64().unwrap()).sum()
        };
        for _ in 0..1200 {
            let run = self.ask("run", json!(null));
            if run["finished"] == games && played(&run) == 2 * games {
                return run;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("the run never had {games} games: {}", self.ask("run", json!(null)));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn reply(mut stream: TcpStream) -> (u16, String) {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), body.to_owned())
}

#[test]
fn only_its_own_page_may_use_it() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let own = &server.host;
    for (headers, expected) in [
        (format!("Host: {own}\r\nOrigin: http://{own}\r\n"), 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9\r\n".to_owned(), 200),
        (format!("Host: {own}\r\nOrigin: http://example.test\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:9\r\n"), 403),
        (format!("Host: {own}\r\nOrigin: null\r\n"), 403),
        ("Host: example.test\r\nOrigin: http://example.test\r\n".to_owned(), 403),
        ("Host: 127.0.0.1.example.test\r\n".to_owned(), 403),
        (String::new(), 403),
    ] {
        let headers = headers + "Content-Type: application/json\r\n";
        for target in ["GET /", "POST /api/start"] {
            assert_eq!(reply(server.send(target, &headers, b"null")).0, expected, "{headers}");
        }
    }
    desk.write("notes.js", "mine");
    for path in ["/notes.js", "/../notes.js", "/..%2Fnotes.js", "/api/start"] {
        let (status, body) =
            reply(server.send(&format!("GET {path}"), &format!("Host: {own}\r\n"), b""));
        assert!(status >= 400 && !body.contains("mine"), "{path}");
    }
}

#[test]
fn a_request_can_use_only_the_agents_that_the_command_named() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--agent uct:playouts=7");
    let search = |agent: &str| server.ask("search", json!({"game": "hex:size=5", "agent": agent}));
    assert_eq!(search("uct:playouts=7")["nodes"], 7);
    for agent in ["uct:playouts=8", "ugi:cmd=touch started", "ugi", "mcts:net=notes.onnx"] {
        assert!(search(agent)["error"].is_string(), "{agent}");
    }
    assert!(!desk.path("started").exists());
    assert_eq!(server.ask("game", json!({"game": "ouri"}))["agents"], json!(["uct:playouts=7"]));
    desk.refuses("ui --no-open --agent uct:playout=7", &["`playouts`"]);
    desk.refuses("ui --no-open --moves a1", &["--game"]);
    desk.refuses("ui --no-open nowhere", &["not a run's folder"]);
    desk.refuses("ui --no-open --game hex --checkpoint nowhere", &["holds no checkpoint"]);
    let port = server.host.split(':').nth(1).unwrap();
    desk.refuses(&format!("ui --no-open --port {port}"), &["cannot listen"]);
}

/// The searches here would last for days, and only a few run at once.
#[test]
fn a_closed_connection_stops_its_search() {
    let desk = Desk::new();
    let server =
        Server::start(&desk, "--agent uct:time=100h,memory=1MiB --memory 64MiB --threads 1");
    let request =
        json!({"game": "hex", "moves": ["a1", "b2"], "agent": "uct:time=100h,memory=1MiB"});
    for route in ["search", "solve"].repeat(5) {
        let mut lines = BufReader::new(server.begin(route, request.to_string().as_bytes())).lines();
        let news = lines.find(|line| line.as_ref().unwrap().starts_with('{')).unwrap().unwrap();
        assert!(!news.contains("error"), "{news}");
    }
}

#[test]
fn bad_positions_and_records_are_refused_with_their_place() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    for (request, phrase) in [
        (json!({"game": "hax"}), "`hex`"),
        (json!({"game": "hex:size=99"}), "size"),
        (json!({"game": "hex", "moves": ["a1", "a1"]}), "move 2"),
        (json!({"game": "pawns", "position": "P/p"}), "P/p"),
    ] {
        let (status, body) = server.post("line", request);
        assert!(status == 400 && body.contains(phrase), "{body}");
    }
    let open = |file: &[u8]| reply(server.begin("open?game=hex:size=5&number=1", file));
    assert!(open(b"torneio-record 1\ngame: hex\nmoves:\na1 a1").1.contains("line 4: move 2"));
    // A record of another game or size overrules the page, and a bare list takes the page's game.
    let game = |file: &[u8]| serde_json::from_str::<Value>(&open(file).1).unwrap()["game"].clone();
    assert_eq!(game(b"torneio-record 1\ngame: hex\nmoves:\na1"), "hex");
    assert_eq!(game(b"\xef\xbb\xbf(;GM[11]SZ[7];B[a1])\r\n"), "hex:size=7");
    assert_eq!(game(b"1. c3 b4"), "hex:size=5");
}

#[test]
fn a_solution_is_explored_from_its_checkpoint() {
    let desk = Desk::new();
    let solved = desk.json("solve hex:size=5,swap=none --all --memory 16MiB --checkpoint ck");
    let before = desk.files("ck");
    let server = Server::start(&desk, "--game hex:size=5,swap=none --checkpoint ck --memory 16MiB");
    let found = server.ask("solve", json!({"game": "hex:size=5,swap=none"}));
    assert_eq!(found["answer"]["optimal"], solved["optimal"]);
    assert!(found["nodes"].as_u64() < solved["nodes"].as_u64(), "{}", found["nodes"]);
    assert!(desk.files("ck") == before);
}

#[test]
fn a_run_is_searched_while_it_grows_and_after_it_is_saved_again() {
    let desk = Desk::new();
    desk.text("match hex:size=4 random uct:playouts=3 uct:playouts=30 --pairs 40 --out run");
    let (whole, rows) = (desk.read("run/games.csv"), desk.rows("run/games.csv"));
    let cut = whole.match_indices('\n').nth(100).unwrap().0 + 20;
    desk.write("run/games.csv", &whole[..cut]);
    let server = Server::start(&desk, "run");
    server.run_of(100);
    let log = std::fs::OpenOptions::new().append(true).open(desk.path("run/games.csv"));
    log.unwrap().write_all(&whole.as_bytes()[cut..]).unwrap();

    let resaved = format!("\u{feff}{}", whole.replace(',', ";").replace('\n', "\r\n"));
    let resaved = resaved.split_inclusive('\n').take(240).collect::<String>();
    let last_id = whole.lines().last().unwrap().split(',').next().unwrap();
    for count in [240, 239] {
        let rows = Vec::from_iter(rows.iter().filter(|row| count == 240 || row["id"] != last_id));
        let run = server.run_of(count);
        assert_eq!(
            (&run["warnings"], &run["games"][0]["lead"]["leader"]),
            (&json!([]), &json!("uct:playouts=30"))
        );
        let won = |row: &&&crate::Row| match row["result"].as_str() {
            "1-0" => [&row["first"], &row["second"]] == ["random", "uct:playouts=3"],
            _ => [&row["second"], &row["first"]] == ["random", "uct:playouts=3"],
        };
        let found = server.ask("find", json!({"agent": 0, "opponent": 1, "result": "won"}));
        assert_eq!(found["count"], rows.iter().filter(won).count());
        assert_eq!(server.ask("find", json!({"ending": "forfeit"}))["count"], 0);
        assert_eq!(
            server.ask("find", json!({"skip": 200}))["games"].as_array().unwrap().len() as u64,
            count - 200
        );
        for row in rows.iter().step_by(13) {
            let id: u64 = row["id"].parse().unwrap();
            assert_eq!(server.ask("find", json!({"id": id}))["games"][0]["id"], id);
            let stored = server.ask("stored", json!({"id": id}));
            let frames = stored["game"]["frames"].as_array().unwrap()[1..].iter();
            assert!(
                frames.map(|frame| frame[0].as_str().unwrap()).eq(row["moves"].split(' ')),
                "{stored}"
            );
            assert_eq!(stored["names"], json!([row["first"], row["second"]]));
        }
        desk.write("run/games.csv", &resaved);
    }
    assert_eq!(server.post("stored", json!({"id": 999})).0, 400);
}
