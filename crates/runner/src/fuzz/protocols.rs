//! Protocol lines: the commands that we serve, and the replies of other programs.

use std::io::Cursor;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Target;
use crate::search::{Clock, Registry};
use crate::serving::{Reply, Served, gtp, ugi};

/// A place for replies to go, and those that have gone there.
fn replies() -> (Reply, Arc<Mutex<Vec<String>>>) {
    let sent = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&sent);
    let reply = move |text: &str| {
        kept.lock().unwrap().push(text.to_owned());
        Ok(())
    };
    (Arc::new(reply), sent)
}

#[test]
fn gtp_commands() {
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
    let words = "b w swap resign undo\n genmove play a1 c3 s19";
    Target::new("GTP commands", 500, &seeds).with_words(words).run(|bytes| {
        let ((reply, sent), game) = (replies(), registry.game("hex:size=3", None)?);
        let served = Served::new(&registry, "hasty", &game.item, 1)?;
        gtp::serve(served, game, &[bytes, b"\n77 name"].concat()[..], reply).unwrap();
        let sent = sent.lock().unwrap();
        for text in sent.iter() {
            // An empty line ends a reply, so one inside would put the controller out of step.
            let is_framed = text.ends_with('\n') && !text.contains("\n\n");
            assert!(is_framed && text.starts_with(['=', '?']), "a reply is {text:?}");
        }
        assert_eq!(sent.last().unwrap(), "=77 Torneio\n");
        Ok(())
    });
}

#[test]
fn ugi_commands() {
    let registry = Registry::standard();
    let seeds = [
        "ugi\nisready\nuginewgame\nposition startpos moves a1\nposition startpos moves a1 swap\n\
         go nodes 5\nquery p1turn\nquery legal\n",
        "setoption name Game value ouri\nsetoption name Seed value 7\ngo infinite\nisready\nstop\n\
         position fen 4-4-4-4-4-4-4-4-4-4-4-4-0-0-N moves c\ngo movetime 1 depth 2\nquery fen\n",
        "position fen B./B. w first\nquery result\nquery gameover\ngo\nuginewgame\n\
         go p1time 10 p2time -5 p1inc 1 p2inc 0\n",
    ];
    let target = Target::new("UGI commands", 300, &seeds);
    target.with_words("go moves fen dots pawns amazons geometric b2 stop\n").run(|bytes| {
        let ((reply, sent), game) = (replies(), registry.game("hex:size=3", None)?);
        let agent =
            ["uct:memory=99kB", "mcts:memory=99kB", "alphabeta:memory=99kB"][bytes.len() % 3];
        let served = Served::new(&registry, agent, &game.item, 1)?;
        // `quit` ends every search, but is heard only behind a backlog of bounded length.
        let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').take(100).collect();
        let script = [&lines.join(&b'\n')[..], b"\nugi\nquit\n"].concat();
        ugi::serve(served, game, Cursor::new(script), reply).unwrap();
        let sent = sent.lock().unwrap().join("\n");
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
    });
}

/// The engine is `cat`, which says all that is in the input file, whatever it is asked.
#[cfg(unix)]
#[test]
fn engine_replies() {
    use crate::rules::InputError;
    use crate::search::{Random, Turn};

    let registry = crate::engines::register(Registry::standard());
    let ugi = "id name x\noption name Seed type spin\noption name Game type string\nugiok\n\
               readyok\ninfo depth 2 nodes 42 string x\nbestmove b2 ponder a1\r\nbestmove a1\n";
    let uci = "option name Hash Size type spin\nuciok\nreadyok\nreadyok\nreadyok\ninfo nodes 1\n\
               bestmove C\nreadyok\nbestmove f\n";
    let gtp = "banner\n= play\ntime_left\n\n=\n\n= \n\n? no\n\n= B2\n\n=\n\n= swap-sides\n\n";
    let words = "resign swap swap-pieces none param_mohex\n param_game\n =\n\n bestmove nodes";
    for (agent, game, seed) in
        [("ugi", "hex:size=3", ugi), ("uci", "ouri:rules=abapa", uci), ("gtp", "hex:size=3", gtp)]
    {
        let (name, game) = (format!("{agent} replies"), registry.game(game, None).unwrap().item);
        Target::new(&name, 30, &[seed]).with_words(words).run_on_file(|path| {
            let file = shlex::try_quote(path.to_str().unwrap()).unwrap();
            let recipe = registry.agent(&format!("{agent}:clock=1h,cmd=cat {file}"), &game)?.item;
            let (mut agent, mut state, mut random) =
                (recipe.make(), game.start(), Random::seeded(1));
            let played = (0..2).try_for_each(|_| {
                let decision = agent.choose(&*state, Turn::new(&mut random));
                if let Some(fault) = agent.take_fault() {
                    return Err(InputError::new(fault.reason));
                }
                assert!(state.is_legal(decision.best), "an illegal move is no fault");
                state.play(decision.best);
                Ok(())
            });
            drop(agent);
            crate::engines::dismiss_idle();
            played
        });
    }
}
