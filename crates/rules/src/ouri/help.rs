//! Help for players of Ouri.

use super::{Cycle, End, Ouri, Position, Rules, seeds_in};
use crate::{Colour, Help, Language, Seat};

impl Help<Position> for Ouri {
    fn rules_in_brief(&self) -> &'static str {
        "Sow one of your houses by its letter. A last seed that makes 2 or 3 in your \
         opponent's row captures, and 25 seeds win."
    }

    fn side(&self, _: &Position, seat: Seat) -> &'static str {
        ["South, with houses A to F", "North, with houses a to f"][seat]
    }

    fn rules(&self, language: Language) -> Vec<&'static str> {
        match language {
            Language::English => vec![
                "South has the houses A to F and moves first, and North has a to f. Each house \
                 starts with four seeds.",
                "A move takes all the seeds of one of your houses and sows them one by one, \
                 anticlockwise. On a full lap, the house that they came from is passed over.",
                "If the last seed brings one of your opponent's houses to two or three seeds, you \
                 capture them. You also capture from your opponent's houses just before it, as \
                 long as each holds two or three.",
                "If your opponent has no seeds, you must play a move that gives some.",
                match self.rules {
                    Rules::Cnjm => {
                        "A single seed may be sown only if no house that you could play has more. \
                         If you capture all of your opponent's seeds, you move again."
                    }
                    Rules::Abapa => {
                        "A move that would capture all of your opponent's seeds captures none."
                    }
                },
                "Whoever captures 25 seeds wins. If a player cannot move, each takes the seeds of \
                 their own row, and the larger store wins.",
                match self.cycle {
                    Cycle::Own => "The game ends in the same way when a position repeats.",
                    Cycle::Split => {
                        "When a position repeats, each takes half of the seeds on the board, and \
                         the game ends."
                    }
                },
            ],
            Language::Portuguese => vec![
                "O Sul tem as casas A a F e começa, e o Norte tem as casas a a f. Cada casa \
                 começa com quatro sementes.",
                "Numa jogada, tiras todas as sementes de uma das tuas casas e semeias uma a uma, \
                 no sentido contrário ao dos ponteiros do relógio. Se deres a volta completa, \
                 saltas a casa de onde saíram.",
                "Se a última semente deixar uma casa do adversário com duas ou três sementes, \
                 captura-las. Capturas também as das casas do adversário imediatamente \
                 anteriores, enquanto tiverem duas ou três.",
                "Se o adversário não tiver sementes, tens de fazer uma jogada que lhe dê algumas.",
                match self.rules {
                    Rules::Cnjm => {
                        "Só podes jogar uma casa com uma única semente se nenhuma das casas que \
                         podes jogar tiver mais. Se capturares todas as sementes do adversário, \
                         jogas outra vez."
                    }
                    Rules::Abapa => {
                        "Uma jogada que capturaria todas as sementes do adversário não captura \
                         nenhuma."
                    }
                },
                "Ganha quem capturar 25 sementes. Se um jogador não puder jogar, cada um fica com \
                 as sementes do seu lado, e ganha quem tiver mais.",
                match self.cycle {
                    Cycle::Own => "O jogo acaba da mesma maneira quando uma posição se repete.",
                    Cycle::Split => {
                        "Quando uma posição se repete, cada um fica com metade das sementes do \
                         tabuleiro, e o jogo acaba."
                    }
                },
            ],
        }
    }

    fn player(&self, _: &Position, seat: Seat) -> (&'static str, Colour) {
        [("South", Colour::Red), ("North", Colour::Blue)][seat]
    }

    fn caption(&self, _: &Position) -> Option<String> {
        Some("South has the houses A to F, and North a to f.".to_owned())
    }

    fn ending(&self, position: &Position) -> Option<&'static str> {
        Some(match position.end? {
            End::Majority => "The winner has captured 25 seeds or more.",
            End::Repetition => "The position has repeated, so the seeds left were shared out.",
            End::NoMove => "A player had no move, so each took the seeds of their own row.",
        })
    }

    fn why_illegal(&self, position: &Position, text: &str) -> Option<String> {
        let names = ["a", "b", "c", "d", "e", "f"];
        let house = names.iter().position(|name| name.eq_ignore_ascii_case(text))? as u32;
        let houses = position.houses();
        let cause = match seeds_in(houses.own, house) {
            0 => "That house is empty.",
            seeds if houses.other == 0 && house + seeds < 6 => {
                "You must feed your opponent's empty row."
            }
            _ => "A single seed may be sown only when none of your houses has more.",
        };
        Some(cause.to_owned())
    }
}
