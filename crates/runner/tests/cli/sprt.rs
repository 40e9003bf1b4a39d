//! `sprt`.

use serde_json::Value;

use crate::Desk;

#[test]
fn the_ratio_is_the_exact_generalised_one() {
    for line in include_str!("../data/sprt.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let flags = ["counts", "model", "elo0", "elo1", "alpha", "beta"]
            .map(|key| format!("--{key} {}", case[key].to_string().trim_matches(['[', ']', '"'])));
        let found = Desk::new().json(&format!("sprt {}", flags.join(" ")));
        for key in ["llr", "lower", "upper"] {
            let error = found[key].as_f64().unwrap() - case[key].as_f64().unwrap();
            assert!(error.abs() < 1e-7, "{found} is not {case}");
        }
        assert_eq!(found["decision"], case["decision"]);
    }
}

#[test]
fn it_names_the_model_and_whose_elo_it_is() {
    let text = Desk::new().text("sprt --counts 0,0,0 --elo0 -5 --elo1 -1");
    for phrase in ["The agent's", "over its opponent, in logistic Elo", "LLR 0.000", "inconclusive"]
    {
        assert!(text.contains(phrase), "{text}");
    }
}

#[test]
fn it_ends_with_no_draws_or_no_wins() {
    for model in ["logistic", "normalized"] {
        for (counts, decision) in [("300,0,700", "H1"), ("300,700,0", "H0"), ("0,0,0,0,300", "H1")]
        {
            let line = format!("sprt --counts {counts} --elo0 0 --elo1 10 --model {model}");
            assert_eq!(Desk::new().json(&line)["decision"], decision, "{line}");
        }
    }
}

#[test]
fn a_test_that_cannot_be_run_is_refused() {
    for (flags, phrase) in [
        ("1,2,3,4 --elo0 0 --elo1 5", "not 4"),
        ("-1,2,3 --elo0 0 --elo1 5", "`-1`"),
        ("1,2,99999999999 --elo0 0 --elo1 5", "1,000,000,000"),
        ("1,2,3 --elo0 5 --elo1 5", "less than elo1"),
        ("1,2,3 --elo0 nan --elo1 5", "elo0 must be"),
        ("1,2,3 --elo0 0 --elo1 5 --alpha 5", "alpha must be"),
        ("1,2,3 --elo0 0 --elo1 5 --alpha 0.5 --beta 0.5", "add up"),
        ("1,2,3 --elo0 0 --elo1 5 --model normalised", "normalized"),
    ] {
        Desk::new().refuses(&format!("sprt --counts {flags}"), &[phrase]);
    }
}
