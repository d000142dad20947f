// Plays the films that films.py makes. It knows no rules: it only shows what each step says.

const STEP_MS = 800;
const LOGGED = 40; // The passages that are shown at once.
const LONGEST_NAME = 32;
const ALL = -1; // The view of all hands. Any other is a seat.

// Strings among the children become text nodes, so nothing in them can act as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}
const box = (className, ...children) => make("div", { className }, ...children);
const codesIn = (text) => text.match(/../g) ?? [];
const areCards = (text) =>
  text.length > 0 && text.every((each) => Array.isArray(each) && isCard(each[0]));
const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

// One film on its table.
class Board {
  constructor(film) {
    this.film = film;
    this.last = film.steps.length - 1;
    let state = {};
    // With `sightN`, the table as seat N last saw it, and `seenN`, the step at which it did.
    this.states = film.steps.map(({ changes }, step) => {
      state = { ...state, ...changes };
      for (const seat of state.table.seenBy ?? []) {
        Object.assign(state, { [`sight${seat}`]: state.table, [`seen${seat}`]: step });
      }
      return state;
    });
    const most = (each) => Math.max(...film.names.map((_, seat) => each[`hand${seat}`].length / 2));
    this.longest = this.states.reduce((longest, each) => Math.max(longest, most(each)), 0);
    this.laysCards = this.states.some((each) =>
      film.names.some((_, seat) => areCards(each[`laid${seat}`][0])),
    );
    // A turned card or two would be taken for part of the trick, so they lie apart from it.
    const sizes = this.states.map(({ table }) =>
      table.piles.reduce((sum, [, cards]) => sum + 1 + codesIn(cards).length, 0),
    );
    this.pilesAside =
      this.laysCards &&
      film.names.length <= 4 &&
      sizes.some(Boolean) &&
      sizes.every((size) => size <= 5);
  }

  name(seat) {
    const title = this.film.names[seat];
    const letters = [...title];
    const short =
      letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : title;
    return make("bdi", { className: "name", title }, short);
  }

  // A name in a sentence has its seat, if another seat has that name too.
  mention(seat) {
    const isShared = this.film.names.filter((name) => name === this.film.names[seat]).length > 1;
    return [this.name(seat), isShared && `\u00a0(${seat})`];
  }

  badge(seat) {
    const { sides, names } = this.film;
    const hasSides = sides < names.length;
    const title = `Seat ${seat}${hasSides ? `, side ${(seat % sides) + 1}` : ""}`;
    const className = `number ${hasSides ? `side${seat % sides}` : ""}`;
    return make("span", { className, title, role: "img", ariaLabel: title }, seat);
  }

  line(text) {
    const piece = (each) =>
      typeof each === "number"
        ? this.mention(each)
        : Array.isArray(each)
          ? cardWord(each[0])
          : each;
    return make("p", {}, text.map(piece));
  }

  sees(seat) {
    return this.view === ALL || this.view === seat;
  }

  // `arriving` is whether it has just stepped forward, so that the move is seen to be made.
  draw(step, view, arriving) {
    Object.assign(this, { step: Math.min(step, this.last), view });
    this.arriving = arriving && step <= this.last;
    this.state = this.states[this.step];
    const { names, seat } = this.film;
    const nearest = view === ALL ? seat : view;
    const [near, ...others] = names.map((_, n) => (nearest + n) % names.length);
    const flank = others.length > 1;
    const sides = {
      near: [near],
      left: flank ? others.slice(0, 1) : [],
      far: flank ? others.slice(1, -1) : others,
      right: flank ? others.slice(-1) : [],
    };
    const around = (draw) =>
      Object.entries(sides).map(([side, seats]) =>
        box(
          side,
          seats.map((n) => draw(n, seats.length)),
        ),
      );
    const isOver = this.step === this.last;
    const centre = isOver
      ? box("result bubble", this.line(this.film.steps[this.step].told.at(-1)))
      : this.piles();
    const middle = box(
      "middle",
      around((n, row) => this.laid(n, row > 1)),
      !this.pilesAside || isOver ? centre : null,
    );
    const looks = {
      felt: true,
      crowded: names.length > 6,
      few: names.length <= 4,
      lays: this.laysCards,
      aside: this.pilesAside,
    };
    const felt = box(
      classes(looks),
      this.facts(),
      around((n) => this.seat(n)),
      middle,
      this.pilesAside && !isOver && centre,
    );
    felt.style.setProperty("--longest", this.longest);
    return [felt, box("story", this.notes(), this.log())];
  }

  seat(seat) {
    const { state } = this;
    const tags = state[`tags${seat}`];
    const plate = box(
      classes({ plate: true, turn: state.turn === seat, won: tags.includes("winner") }),
      box(
        "who",
        this.badge(seat),
        this.name(seat),
        state.turn === seat && make("span", { className: "unseen" }, ", to move"),
      ),
      box(
        "tags",
        tags.map((tag) => make("span", {}, tag)),
      ),
    );
    const group = box("seat", plate, this.longest > 0 && this.hand(seat));
    group.dataset.seat = seat;
    return Object.assign(group, { role: "group", ariaLabel: `Seat ${seat}` });
  }

  hand(seat) {
    const codes = codesIn(this.state[`hand${seat}`]);
    if (!this.sees(seat)) {
      const { counts } = this.film;
      const backs = box(
        classes({ hand: true, closed: true, uncounted: !counts }),
        (counts ? codes : [null]).map(() => cardImage(null)),
      );
      return Object.assign(backs, {
        role: "img",
        ariaLabel: counts ? `${codes.length} face down` : "A hidden hand",
      });
    }
    const isMove = this.film.steps[this.step].mover !== undefined;
    const held = isMove ? codesIn(this.states[this.step - 1][`hand${seat}`]) : codes;
    const note = this.film.notes.find((each) => each.step === this.step && each.seat === seat);
    return box(
      "hand",
      codes.map((code) => {
        const card = cardImage(code);
        card.classList.toggle("new", !held.includes(code));
        for (const kind of ["played", "better"]) {
          card.classList.toggle(kind, codesIn(note?.[kind] ?? "").includes(code));
        }
        return card;
      }),
    );
  }

  laid(seat, labelled) {
    const [made, seen = made] = this.state[`laid${seat}`];
    const text = this.sees(seat) ? made : seen;
    if (!made.length && !text.length) return null;
    const isLatest = this.film.steps[this.step].mover === seat;
    const shown =
      areCards(text) || !text.length
        ? box(
            "row",
            text.length ? text.map(([code]) => cardImage(code)) : made.map(() => cardImage(null)),
          )
        : box("bubble", this.line(text));
    const flags = {
      laid: true,
      latest: isLatest,
      taking: this.state.taker === seat,
      arriving: this.arriving && isLatest,
    };
    return box(classes(flags), box(labelled ? "label" : "unseen", this.badge(seat)), shown);
  }

  get table() {
    const { table } = this.state;
    if (this.view === ALL || !table.seenBy) return table;
    return this.state[`sight${this.view}`] ?? { piles: [], facts: [] };
  }

  // A game of a user's own shows its table to one seat at a time.
  get isStale() {
    return this.view !== ALL && this.state[`seen${this.view}`] < this.step;
  }

  piles() {
    const piles = this.table.piles.map(([label, cards, faceDown]) => {
      const images = [...(faceDown ? [null] : []), ...codesIn(cards)].map(cardImage);
      const caption = this.line(faceDown ? [...label, `: ${faceDown}`] : label);
      return box("pile", box("row", images.length ? images : box("gap")), box("label", caption));
    });
    return box(classes({ piles: true, stale: this.isStale }), piles);
  }

  facts() {
    const { facts, piles, seenBy } = this.table;
    const source =
      seenBy?.length &&
      facts.length + piles.length > 0 &&
      box("source", this.line(["As ", seenBy[0], this.isStale ? " last saw it" : " sees it"]));
    return box(
      classes({ facts: true, stale: this.isStale }),
      make("b", { className: "moment" }, this.state.moment),
      facts.map((text) => this.line(text)),
      source || null,
    );
  }

  // A note stays for the step after its own, at which the move is made.
  notes() {
    return this.film.notes
      .filter(({ step }) => step === this.step || step + 1 === this.step)
      .filter(({ kind, seat }) => kind === "fault" || this.sees(seat))
      .map(({ kind, seat, lines }) => {
        const shown = this.sees(seat) ? lines : [[seat, " had a fault."], ...lines.slice(1)];
        return box(
          `note ${kind}`,
          shown.map((text) => this.line(text)),
        );
      });
  }

  // The passages so far, the latest first.
  log() {
    const { steps } = this.film;
    const entries = [];
    for (let end = this.step; end >= 0 && entries.length < LOGGED;) {
      const start = this.passageStart(end);
      const { told, public: heard = told } = steps[end];
      const own = steps.slice(start, end + 1).flatMap((each) => each.private?.[this.view] ?? []);
      const lines = this.view === ALL ? told : [...heard, ...own];
      entries.push(
        make(
          "li",
          {},
          lines.map((text) => this.line(text)),
        ),
      );
      entries.at(-1).dataset.step = end;
      end = start - 1;
    }
    return make("ol", { className: "log", ariaLabel: "The game so far, latest first" }, entries);
  }

  passageStart(step) {
    while (this.film.steps[step].goes_on) step--;
    return step;
  }

  passageEnd(step) {
    while (this.film.steps[step + 1]?.goes_on) step++;
    return step;
  }
}

// The controls, and the one or two boards of the game that is chosen.
class Player {
  constructor(host) {
    this.host = host;
    this.games = JSON.parse(host.querySelector("script").textContent);
    const root = host.attachShadow({ mode: "open" });
    root.append(host.querySelector("template").content.cloneNode(true));
    this.ui = Object.fromEntries(
      [...root.querySelectorAll(".player [id]")].map((each) => [each.id, each]),
    );
    this.ui.game.append(...this.games.map(({ title }, n) => new Option(title, n)));
    this.ui[this.games.length > 1 ? "title" : "which"].hidden = true;
    this.listen(root.querySelector(".player"));
    this.choose(0);
    this.follow(location.hash);
  }

  listen(panel) {
    const { ui } = this;
    const actions = {
      first: () => this.go(0),
      previous: () => this.go(this.step - 1),
      play: () => this.play(!this.timer),
      next: () => this.go(this.step + 1),
      last: () => this.go(this.last),
    };
    for (const [id, action] of Object.entries(actions)) ui[id].onclick = action;
    ui.slider.oninput = () => this.go(ui.slider.valueAsNumber);
    ui.game.onchange = () => this.choose(ui.game.selectedIndex);
    ui.view.onchange = () => this.draw();
    ui.boards.onclick = ({ target }) => {
      const step = target.closest("[data-step]")?.dataset.step;
      if (step && getSelection().isCollapsed) this.go(Number(step));
    };
    let touched = null;
    ui.boards.onpointerdown = (event) => (touched = event.target.closest(".felt") && event.clientX);
    ui.boards.onpointerup = ({ clientX }) => {
      if (touched !== null && Math.abs(clientX - touched) > 40)
        this.go(this.step + Math.sign(touched - clientX));
    };

    const turn = (select, by) => (select.selectedIndex + by + select.length) % select.length;
    const longest = () => this.boards.find((board) => board.last === this.last);
    const keys = {
      ArrowLeft: actions.previous,
      ArrowRight: actions.next,
      Home: actions.first,
      End: actions.last,
      " ": actions.play,
      PageUp: () => this.go(longest().passageStart(this.step) - 1),
      PageDown: () => this.go(longest().passageEnd(this.step + 1)),
      "[": () => this.choose(turn(ui.game, -1)),
      "]": () => this.choose(turn(ui.game, 1)),
      v: () => ((ui.view.selectedIndex = turn(ui.view, 1)), this.draw()),
      m: () =>
        this.go((this.marks.find(({ step }) => step > this.step) ?? this.marks[0] ?? this).step),
    };
    (this.host.closest("[data-whole-page]") ? document : panel).addEventListener(
      "keydown",
      (event) => {
        const focus = event.composedPath()[0].tagName;
        const action = keys[event.key] ?? keys[event.key.toLowerCase()];
        const isTheirs = event.key === " " && (focus === "BUTTON" || focus === "SELECT");
        if (
          !action ||
          isTheirs ||
          event.ctrlKey ||
          event.metaKey ||
          (event.altKey && event.key.length > 1)
        )
          return;
        event.preventDefault();
        event.stopPropagation();
        action();
      },
    );
    document.addEventListener("click", ({ target }) => this.follow(target.closest?.("a")?.hash));
  }

  // A link to #watch-2 opens the second game of the page's first player.
  follow(hash) {
    const number = hash?.match(/^#watch-(\d+)$/)?.[1];
    if (!this.games[number - 1] || this.host !== document.querySelector(".cardsim-watch")) return;
    this.choose(number - 1);
    this.host.scrollIntoView();
    this.ui.next.focus({ preventScroll: true });
  }

  choose(number) {
    const { ui } = this;
    const game = this.games[number];
    const films = game.films ?? [game];
    const [one, other] = films;
    this.boards = films.map((film) => new Board(film));
    this.last = Math.max(...this.boards.map((board) => board.last));
    const differs = (each, step) => JSON.stringify(each) !== JSON.stringify(other.steps[step]);
    this.parted = other ? one.steps.findIndex(differs) : -1;
    const sitting = (seat) => [...new Set(films.map(({ names }) => names[seat]))].join(" / ");
    const seats = one.names.map((_, seat) => new Option(`Seat ${seat}: ${sitting(seat)}`, seat));
    ui.view.replaceChildren(new Option("All hands", ALL), ...seats);
    ui.view.value = one.all_hands ? ALL : one.seat;
    ui.game.selectedIndex = number;
    ui.title.textContent = game.title;
    ui.slider.max = this.last;
    ui.boards.className = other ? "pair" : "single";
    ui.boards.replaceChildren(...films.map(() => box("board")));
    this.step = this.view = null;
    this.go(Math.max(this.parted, 0));
  }

  // The marks that this view may know of, on the slider and as buttons.
  showMarks() {
    const titles = { costly: "Costly move", fault: "Fault" };
    this.marks = this.boards.flatMap((board) =>
      board.film.notes
        .filter(({ kind, seat }) => kind === "fault" || board.sees(seat))
        .map(({ kind, step }) => {
          const { moment } = board.states[Math.min(step + 1, board.last)];
          return { kind, step, title: `${titles[kind]} · ${moment}` };
        }),
    );
    if (this.parted >= 0)
      this.marks.push({ kind: "parted", step: this.parted, title: "Where they parted" });
    this.marks.sort((a, b) => a.step - b.step);
    const tick = ({ kind, step }) =>
      make("i", { className: kind, style: `left: ${(100 * step) / this.last}%` });
    const jump = ({ kind, step, title }) =>
      make("button", { className: kind, onclick: () => this.go(step) }, title);
    this.ui.ticks.replaceChildren(...this.marks.map(tick));
    this.ui.jumps.replaceChildren(...this.marks.map(jump));
  }

  go(step, playing = false) {
    const arriving = this.step !== null && step === this.step + 1;
    this.step = Math.max(0, Math.min(step, this.last));
    this.draw(arriving && step <= this.last);
    this.wait(playing && this.step < this.last);
  }

  play(on) {
    if (on) this.go(this.step < this.last ? this.step + 1 : 0, true);
    else this.wait(false);
  }

  // It lingers at the end of a passage of several moves, and at a mark.
  wait(playing) {
    const { steps } = this.boards[0].film;
    const isEnd = steps[this.step]?.goes_on && !steps[this.step + 1]?.goes_on;
    const beats = this.marks.some(({ step }) => step === this.step) ? 4 : isEnd ? 2 : 1;
    const next = () => this.go(this.step + 1, this.host.isConnected);
    clearTimeout(this.timer);
    this.timer = playing && setTimeout(next, (beats * STEP_MS) / this.ui.speed.value);
    this.ui.play.ariaLabel = playing ? "Pause" : "Play";
    this.ui.spoken.ariaLive = playing ? "off" : "polite";
  }

  draw(arriving = false) {
    const { ui, step } = this;
    const view = Number(ui.view.value);
    this.boards.forEach((board, n) => {
      const heading = this.boards.length > 1 ? [make("h3", { dir: "auto" }, board.film.title)] : [];
      ui.boards.children[n].replaceChildren(...heading, ...board.draw(step, view, arriving));
    });
    if (view !== this.view) this.showMarks();
    this.view = view;
    ui.slider.value = step;
    ui.slider.ariaValueText = `${this.boards[0].state.moment}, step ${step} of ${this.last}`;
    ui.count.textContent = `${step} / ${this.last}`;
    const news = ui.boards.querySelectorAll("h3, .note > p, .log > :first-child > p");
    ui.spoken.replaceChildren(...[...news].map((each) => each.cloneNode(true)));
  }
}

for (const host of document.querySelectorAll(".cardsim-watch")) {
  if (!host.shadowRoot) new Player(host);
}
