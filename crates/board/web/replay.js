// From a game's frames to the scene at any of its moves.

/**
 * @param {Look} look
 * @param {Replay} replay
 * @param {number} ply The moves that have been played.
 * @returns {Scene}
 */
export function sceneAt(look, { frames }, ply) {
  /** @type {Scene} */
  const scene = {
    shape: ["squares", 0, 0],
    players: [],
    caption: "",
    marks: new Map(),
    last: [],
    numbers: new Map(),
  };
  [look.start, ...frames.slice(0, ply + 1)].forEach(([move, , path, marks, facts], index) => {
    if (facts?.shape) [scene.marks, scene.numbers] = [new Map(), new Map()];
    Object.assign(scene, facts);
    const changed = Object.keys(marks).map(Number);
    for (const cell of changed) {
      if (marks[cell]) scene.marks.set(cell, marks[cell]);
      else scene.marks.delete(cell);
      // Seeds come and go, and a house keeps the number of the last move from it.
      if (scene.shape[0] !== "houses") scene.numbers.delete(cell);
    }
    if (move) {
      scene.last = path.length ? path : changed;
      const filled = scene.last.findLast((cell) => scene.marks.has(cell));
      if (filled !== undefined) scene.numbers.set(filled, index - 1);
    }
  });
  return scene;
}
