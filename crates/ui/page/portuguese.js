// The page in Portuguese. The keys also hold the sentences that the built-in games write, with `{0}`,
// `{1}`… in place of their numbers.

/** @type {Record<string, string>} */
export const PORTUGUESE = {
  // The page
  Play: "Jogar",
  Analyse: "Analisar",
  Review: "Rever",
  Explore: "Explorar",
  Run: "Torneio",
  Game: "Jogo",
  Rules: "Regras",
  Close: "Fechar",
  Cancel: "Cancelar",
  "Light or dark": "Claro ou escuro",
  "Type a move": "Escreve uma jogada",
  Agent: "Agente",
  "This game does not describe its rules.": "Este jogo não descreve as suas regras.",
  "The server does not answer. Is `torneio ui` still running?":
    "O servidor não responde. O `torneio ui` ainda está a correr?",

  // The viewer
  Start: "Início",
  Back: "Anterior",
  Next: "Seguinte",
  End: "Fim",
  Numbers: "Números",
  Flip: "Rodar",
  "Save the board, with move numbers": "Guardar o tabuleiro, com os números das jogadas",
  "to move": "a jogar",
  opening: "abertura",
  Variation: "Variante",
  "The board after move {0}": "O tabuleiro após a jogada {0}",
  "The start.": "Posição inicial.",
  "Move {0} of {1}: {2}, by {3}.": "Jogada {0} de {1}: {2} ({3}).",
  "Move {0} of {1}: {2}, from the opening and no agent's choice.":
    "Jogada {0} de {1}: {2}, da abertura, que nenhum agente escolheu.",
  "Value: {0}.": "Valor: {0}.",
  "A draw.": "Empate.",
  "{0} wins.": "Vitória: {0}.",
  "Score: {0}–{1}.": "Pontuação: {0}–{1}.",
  "The loser resigned.": "Quem perdeu desistiu.",
  "The loser ran out of time.": "Quem perdeu ficou sem tempo.",
  "The loser made an illegal move.": "Quem perdeu fez uma jogada ilegal.",
  "The loser crashed.": "O programa de quem perdeu falhou.",
  "The value after each move": "O valor após cada jogada",
  "Better for {0}": "Vantagem: {0}",
  "Solid: as {0} saw it. Dashed: as {1} saw it.":
    "Linha contínua: segundo {0}. A tracejado: segundo {1}.",

  // Playing
  Beginner: "Principiante",
  Casual: "Amador",
  Club: "Clube",
  Expert: "Perito",
  "Full strength": "Força máxima",
  Human: "Humano",
  Opponent: "Adversário",
  "You play": "Jogas em",
  First: "Primeiro",
  Second: "Segundo",
  "Both sides": "Ambos os lados",
  Hint: "Dica",
  Undo: "Desfazer",
  "New game": "Novo jogo",
  "Your move, as {0}.": "É a tua vez ({0}).",
  "Your opponent is thinking…": "O adversário está a pensar…",
  "Your opponent resigns.": "O adversário desiste.",
  "This is an earlier position of the game.": "Esta é uma posição anterior do jogo.",
  "Looking for a good move…": "À procura de uma boa jogada…",
  "Hint: {0} ({1})": "Dica: {0} ({1})",
  "You win!": "Ganhaste!",
  "You lose.": "Perdeste.",
  "The game is over.": "O jogo acabou.",

  // Analysing and reviewing
  Search: "Pesquisa",
  "Searching…": "A pesquisar…",
  wins: "ganha",
  draws: "empata",
  loses: "perde",
  "Values are for {0}, from −1 (lost) to +1 (won).":
    "Valores para quem joga ({0}), de −1 (perdido) a +1 (ganho).",
  "Depth {0}.": "Profundidade {0}.",
  "Nodes: {0}.": "Nós: {0}.",
  "Play or open a game first.": "Joga ou abre primeiro uma partida.",
  "Reviewing move {0} of {1}…": "A rever a jogada {0} de {1}…",
  "The moves that lost most:": "As jogadas que mais perderam:",
  "No move lost much.": "Nenhuma jogada perdeu muito.",
  "Lost {0}. Better:": "Perdeu {0}. Melhor:",

  // Exploring
  "Solving…": "A resolver…",
  "Solving… Nodes: {0}. Settled: about {1}%. A large board may never finish.":
    "A resolver… Nós: {0}. Resolvido: cerca de {1}%. Um tabuleiro grande pode nunca acabar.",
  "The winner is not known yet.": "Ainda não se sabe quem ganha.",
  "Proved: a draw.": "Está provado o empate.",
  "Proved: {0} wins.": "Vitória provada: {0}.",
  "Proved: {0} wins by {1}.": "Vitória provada, por {1}: {0}.",
  "Keep the margin": "Mantêm a margem",
  Won: "Ganham",
  Drawn: "Empatam",
  Lost: "Perdem",
  "Not known yet": "Ainda por saber",
  "Best play": "Melhor sequência",
  "{0} is refuted by {1}.": "{0} é refutada por {1}.",

  // Records and positions
  "Open…": "Abrir…",
  "Paste…": "Colar…",
  Open: "Abrir",
  Record: "Registo",
  "Paste a text record, SGF, OGN, a list of moves or a HexWorld link.":
    "Cola um registo em texto, SGF, OGN, uma lista de jogadas ou uma ligação do HexWorld.",
  "Save as {0}": "Guardar em {0}",
  text: "texto",
  "Game of the file, from 1 to {0}": "Partida do ficheiro, de 1 a {0}",
  "The record cannot be read: {0}": "Não foi possível ler o registo: {0}",
  "The file is larger than the limit of 64 MiB.": "O ficheiro ultrapassa o limite de 64 MiB.",
  "Set up": "Montar posição",
  Position: "Posição",
  "To move": "Quem joga",
  Erase: "Apagar",
  Clear: "Limpar",
  Done: "Concluir",

  // A run
  "{0} of {1} games": "{0} de {1} partidas",
  "Rating the games…": "A calcular a classificação…",
  "Kind of game": "Tipo de jogo",
  Result: "Resultado",
  Ending: "Desfecho",
  Any: "Qualquer",
  "The agent won": "O agente ganhou",
  "The agent lost": "O agente perdeu",
  "A draw": "Empate",
  "First won": "Ganhou o primeiro",
  "Second won": "Ganhou o segundo",
  "By the rules": "Pelas regras",
  Resignation: "Desistência",
  "Any forfeit": "Qualquer falta",
  "Out of time": "Tempo esgotado",
  "Illegal move": "Jogada ilegal",
  Crash: "Falha do programa",
  "Moves: {0}": "Jogadas: {0}",
  "{0}–{1} of {2}": "{0}–{1} de {2}",
  "No game is found.": "Nenhuma partida encontrada.",
  Earlier: "Antes",
  Later: "Depois",
  Latest: "Últimas",
  Score: "Pontos",
  Games: "Partidas",
  "95% interval": "Intervalo de 95%",
  "{0} to {1}": "{0} a {1}",
  "above {0}": "acima de {0}",
  "below {0}": "abaixo de {0}",
  "sets the scale": "fixa a escala",
  "{0} (pool {1})": "{0} (grupo {1})",
  "{0} leads {1}: {2}.": "{0} está à frente de {1}: {2}.",
  "The games separate them.": "As partidas distinguem-nos.",
  "The games do not separate them.": "As partidas não os distinguem.",
  "They do not separate the leader from {0}.": "Não distinguem o líder de {0}.",

  // The games' names, options and players
  Amazons: "Amazonas",
  "Dots-and-Boxes": "Pontos e Quadrados",
  Hex: "Hex",
  Ouri: "Ouri",
  Pawns: "Peões",
  "Geometric Chess": "Xadrez Geométrico",
  size: "tamanho",
  limit: "limite",
  swap: "troca",
  sides: "de lados",
  pieces: "de peças",
  none: "nenhuma",
  rules: "regras",
  cnjm: "CNJM",
  abapa: "Abapa",
  cycle: "repetição",
  own: "o seu lado",
  split: "a meias",
  White: "Brancas",
  Black: "Pretas",
  Red: "Vermelhas",
  Blue: "Azuis",
  South: "Sul",
  North: "Norte",

  // Their captions and endings
  "Black joins top and bottom, and White left and right.":
    "As Pretas ligam as margens de cima e de baixo, e as Brancas as dos lados.",
  "Red's boxes have a disc, and Blue's a diamond.":
    "Os quadrados das Vermelhas têm um círculo, e os das Azuis um losango.",
  "South has the houses A to F, and North a to f.":
    "O Sul tem as casas A a F, e o Norte as casas a a f.",
  "Rounds won: Red {0}, Black {1}.": "Rondas ganhas: Vermelhas {0}, Pretas {1}.",
  "The loser has no move left.": "Quem perdeu ficou sem jogadas.",
  "All the lines are drawn.": "Todas as linhas estão traçadas.",
  "The winner's stones join both edges.": "As peças de quem ganhou ligam as duas margens.",
  "The winner has captured {0} seeds or more.": "Quem ganhou capturou {0} sementes ou mais.",
  "The position has repeated, so the seeds left were shared out.":
    "A posição repetiu-se, e as sementes que restavam foram repartidas.",
  "A player had no move, so each took the seeds of their own row.":
    "Um jogador ficou sem jogadas, e cada um recolheu as sementes do seu lado.",
  "A pawn has reached the far row.": "Um peão chegou à última fila.",
  "The winner has taken two rounds.": "O vencedor ganhou duas rondas.",
  "The limit of moves is reached, so the points decide.":
    "Atingiu-se o limite de jogadas, e decidem os pontos.",
  "A player has no move, so the points decide.":
    "Um jogador ficou sem jogadas, e decidem os pontos.",

  // The solvers' reasons
  "By swapping or not, the second player takes whichever colour wins.":
    "Trocando ou não, o segundo jogador fica com a cor que ganha.",
  "No virtual connection joins two edges yet.": "Ainda nenhuma ligação virtual une duas margens.",
  "Any move elsewhere loses to that threat": "Jogar fora daqui perde contra essa ameaça",
  "The carrier: each threat here has an answer": "O suporte: aqui, cada ameaça tem resposta",
  "Black threatens to connect.": "As Pretas ameaçam ligar as suas margens.",
  "Black has a virtual connection, which needs only the marked cells.":
    "As Pretas têm uma ligação virtual, que só precisa das casas assinaladas.",
  "Dead or captured, and as good as Black's": "Mortas ou capturadas: contam como sendo das Pretas",
  "Moves in Black's own territory: {0}.": "Jogadas no território das Pretas: {0}.",
  "Black's territory": "Território das Pretas",
  "Contested, and Black is nearer": "Em disputa, com as Pretas mais perto",
  "White threatens to connect.": "As Brancas ameaçam ligar as suas margens.",
  "White has a virtual connection, which needs only the marked cells.":
    "As Brancas têm uma ligação virtual, que só precisa das casas assinaladas.",
  "Dead or captured, and as good as White's": "Mortas ou capturadas: contam como sendo das Brancas",
  "Moves in White's own territory: {0}.": "Jogadas no território das Brancas: {0}.",
  "White's territory": "Território das Brancas",
  "Contested, and White is nearer": "Em disputa, com as Brancas mais perto",
  "Whoever has more moves wins. With equal numbers, the player to move loses.":
    "Ganha quem tiver mais jogadas. Em caso de igualdade, perde quem tem a vez.",
  "Squares that are still contested: {0}.": "Casas ainda em disputa: {0}.",
  "long chain": "cadeia longa",
  "short chain": "cadeia curta",
  loop: "ciclo",
  joint: "junção",
  "on offer": "oferecido",
  "Long chains: {0}.": "Cadeias longas: {0}.",
  "Nothing long is left to control.": "Já não há nada longo para controlar.",
  "By the long-chain rule, Red has control.":
    "Pela regra das cadeias longas, as Vermelhas têm o controlo.",
  "For control, Red wants an odd number in the end.":
    "Para terem o controlo, as Vermelhas querem que no fim sejam em número ímpar.",
  "Red may take all that is on offer, or decline the last.":
    "As Vermelhas podem ficar com todos os quadrados oferecidos, ou ceder os últimos.",
  "Of the boxes left, Red gains {0} with best play.":
    "Nos quadrados que faltam, com o melhor jogo, a vantagem das Vermelhas é de {0}.",
  "By the long-chain rule, Blue has control.":
    "Pela regra das cadeias longas, as Azuis têm o controlo.",
  "For control, Blue wants an odd number in the end.":
    "Para terem o controlo, as Azuis querem que no fim sejam em número ímpar.",
  "Blue may take all that is on offer, or decline the last.":
    "As Azuis podem ficar com todos os quadrados oferecidos, ou ceder os últimos.",
  "Of the boxes left, Blue gains {0} with best play.":
    "Nos quadrados que faltam, com o melhor jogo, a vantagem das Azuis é de {0}.",
  "The endgame tables begin at {0} seeds on the board.":
    "As tabelas de finais começam com {0} sementes no tabuleiro.",
  "The table's value for South, in seeds from the board: {0}.":
    "Valor da tabela para o Sul, em sementes do tabuleiro: {0}.",
  "The table's value for North, in seeds from the board: {0}.":
    "Valor da tabela para o Norte, em sementes do tabuleiro: {0}.",
  "The table ignores the moves since the last capture, and the solver does not.":
    "A tabela ignora as jogadas desde a última captura, mas a resolução tem-nas em conta.",
  "The table's value of the move": "O valor da jogada na tabela",
};
