//! Protocol lines: the commands that we serve, and the replies of other programs.

use std::io::Cursor;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use torneio::arena::serving::{Protocol, Server};
use torneio::arena::{Arena, Control};
use torneio::rules::InputError;
use torneio::search::{Clock, Random, Registry, Turn};

use super::Target;

/// What an agent in 3x3 Hex replies to a script.
fn serve(arena: &Arena, agent: &str, protocol: Protocol, script: Vec<u8>) -> Vec<String> {
    let (sent, control) = (Arc::new(Mutex::new(Vec::new())), Control::silent());
    let kept = Arc::clone(&sent);
    let reply = move |text: &str| {
        kept.lock().unwrap().push(text.to_owned());
        Ok(())
    };
    let server = Server::new(arena, "hex:size=3", agent, 1, &control).unwrap();
    server.serve(protocol, Cursor::new(script), Arc::new(reply)).unwrap();
    sent.lock().unwrap().clone()
}

pub fn gtp_commands() -> Target {
    // GTP cannot stop a search, so this agent takes any time and uses none.
    let registry = Registry::standard().with_agent("hasty", "", |options, game| {
        options.optional::<Duration>("time", "")?;
        options.optional::<Clock>("clock", "")?;
        Ok(Registry::standard().agent("random", game)?.item)
    });
    let seeds = [
        "1 boardsize 3\nplay b a2\n2 play w swap-sides\ngenmove w\nundo\nshowboard # look\n",
        "boardsize 2 2\nplay b a1\nplay w swap-pieces\nplay b b1\nplay b b2\nplay w a2\n\
         final_score\n",
        "time_settings 10 5 2\ntime_left b 3.5 1\ngenmove b\ngenmove b\nall_legal_moves\n",
        "boardsize 4 2\nplay white resign\nclear_board\nknown_command play\nlist_commands\n",
    ];
    let words = "b w swap pass resign undo\n hexgui-analyze_commands\n genmove play a1 c3 s19";
    let arena = Arena::new(registry);
    Target::new(&seeds, words, move |bytes| {
        let sent = serve(&arena, "hasty", Protocol::Gtp, [bytes, b"\n77 name"].concat());
        for text in sent.iter() {
            // An empty line ends a reply, so one inside would put the controller out of step.
            let is_framed = text.ends_with('\n') && !text.contains("\n\n");
            assert!(is_framed && text.starts_with(['=', '?']), "a reply is {text:?}");
        }
        let has_quit = bytes.to_ascii_lowercase().contains(&b'q');
        assert!(has_quit || sent.last().unwrap() == "=77 Torneio\n");
        Ok(())
    })
}

pub fn ugi_commands() -> Target {
    let arena = Arena::new(Registry::standard());
    let seeds = [
        "ugi\nisready\nuginewgame\nposition startpos moves a1\nposition startpos moves a1 swap\n\
         go nodes 5\nquery p1turn\nquery legal\n",
        "setoption name Game value ouri\nsetoption name Seed value 7\ngo infinite\nisready\nstop\n\
         position fen 4-4-4-4-4-4-4-4-4-4-4-4-0-0-N moves c\ngo movetime 1 depth 2\nquery fen\n",
        "position fen B./B. w first\nquery result\nquery gameover\ngo\nuginewgame\n\
         go p1time 10 p2time -5 p1inc 1 p2inc 0\n",
    ];
    Target::new(&seeds, "go moves fen dots pawns amazons geometric b2 stop\n", move |bytes| {
        let agent =
            ["uct:memory=99kB", "mcts:memory=99kB", "alphabeta:memory=99kB"][bytes.len() % 3];
        if bytes.windows(4).any(|word| word == b"quit") {
            return Ok(());
        }
        // `quit` ends every search, but is heard only behind a backlog of bounded length.
        let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').take(100).collect();
        let script = [&lines.join(&b'\n')[..], b"\nugi\nquit\n"].concat();
        let sent = serve(&arena, agent, Protocol::Ugi, script).join("\n");
        let known = ["id", "option", "ugiok", "readyok", "info", "bestmove", "response"];
        for line in sent.split('\n') {
            assert!(known.iter().any(|word| line.starts_with(word)), "a reply is {line:?}");
        }
        let count = |text: &str, word| {
            text.split('\n').filter(|line| line.split_whitespace().next() == Some(word)).count()
        };
        let asked = String::from_utf8_lossy(&lines.join(&b'\n')).into_owned();
        assert!(count(&sent, "bestmove") >= count(&asked, "go"), "a `go` has no answer");
        assert!(sent.contains("ugiok"), "the engine stopped answering");
        Ok(())
    })
}

pub const UGI: &str = "id name x\noption name Seed type spin\noption name Game type string\nugiok\n\
    readyok\nreadyok\ninfo depth 2 nodes 42 score cp 7 pv b2 a1 string x\nbestmove b2 ponder a1\r\n\
    readyok\nbestmove a1\n";
pub const UCI: &str = "option name EngineTurn type combo\nuciok\nreadyok\nreadyok\nreadyok\nreadyok\n\
    info nodes 1 score mate 2 pv Cf\nbestmove C\nreadyok\nreadyok\nbestmove f\n";
pub const GTP: &str =
    "banner\n= play\ntime_left\n\n=\n\n= \n\n? no\n\n=\n\n=\n\n= B2\n\n=\n\n= swap-sides\n\n";

/// The engine is `cat`, which says all that is in the input file, whatever it is asked.
pub fn replies(agent: &'static str, game: &'static str, seed: &str) -> Target {
    let words = "resign swap swap-pieces none param_mohex\n param_game\n =\n\n bestmove nodes \
                 pv score lowerbound";
    Target::of_file(&[seed], words, move |path| {
        let (arena, file) =
            (Arena::new(Registry::standard()), shlex::try_quote(path.to_str().unwrap()).unwrap());
        let game = arena.registry().game(game, None)?.item;
        let recipe =
            arena.registry().agent(&format!("{agent}:clock=1h,cmd=cat {file}"), &game)?.item;
        let (mut agent, mut state, mut random) = (recipe.make(), game.start(), Random::seeded(1));
        for _ in 0..2 {
            let decision = agent.choose(&*state, Turn::new(&mut random));
            assert!(state.is_legal(decision.best), "the move is not legal");
            if let Some(fault) = decision.fault {
                return Err(InputError::new(fault.reason).into());
            }
            state.play(decision.best);
        }
        Ok(())
    })
}
