// The line to the host. A move is kept until it is answered, and the host makes each id only once.

import { recall, remember } from "./dom.js";

const MAX_MESSAGE_BYTES = 16000;
const FINAL = [4003, 4004, 4005];

const random = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (n) => n.toString(16).padStart(2, "0")).join("");

export class Line {
  /** `page` has a method for each type of message, and `dropped`. */
  constructor(page) {
    this.page = page;
    this.token = recall("localStorage", "token") ?? random(16);
    remember("localStorage", "token", this.token);
    const kept = recall("sessionStorage", "unanswered");
    this.unanswered = kept?.path === location.pathname ? kept.moves : [];
    this.failures = 0;
    this.connect();
    setInterval(() => this.check(), 10000);
    addEventListener("online", () => this.check());
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
  }

  connect() {
    clearTimeout(this.timer);
    const url = new URL("socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(url));
    this.expect(8000);
    socket.onopen = () => {
      this.send({ type: "hello", token: this.token });
      this.unanswered.forEach((move) => this.send(move));
    };
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => this.drop(FINAL.includes(event.code) ? event.reason : "");
  }

  receive(message) {
    clearTimeout(this.timer);
    this.timer = null;
    this.failures = 0;
    const move = this.unanswered.find(({ id }) => id === message.id);
    if (move) this.keep(this.unanswered.filter((other) => other !== move));
    this.page[message.type]?.(message, move);
  }

  drop(why = "") {
    clearTimeout(this.timer);
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
    this.ended = Boolean(why);
    this.page.dropped(why, this.failures);
    if (!why) this.timer = setTimeout(() => this.connect(), Math.min(300 * 1.5 ** this.failures++, 3000));
  }

  /** A phone that slept may hold a dead socket that looks open, so silence counts as a drop. */
  expect(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.drop(), milliseconds);
  }

  check() {
    if (this.ended) return;
    if (!this.socket) this.connect();
    else if (!this.timer && this.send({ type: "ping" })) this.expect(5000);
  }

  send(message) {
    const text = JSON.stringify(message);
    if (this.socket?.readyState !== WebSocket.OPEN || !fits(text)) return false;
    this.socket.send(text);
    return true;
  }

  move(move, values, moment) {
    if (this.unanswered.some((other) => other.move === move)) return;
    const message = { type: "move", id: random(8), move, values, moment };
    if (!fits(JSON.stringify(message))) return this.page.refused({ why: "That is far too long to send." }, message);
    this.keep([...this.unanswered, message]);
    if (this.send(message) && !this.timer) this.expect(5000);
  }

  keep(moves) {
    this.unanswered = moves;
    remember("sessionStorage", "unanswered", { path: location.pathname, moves });
    document.body.classList.toggle("sending", moves.length > 0);
  }
}

const fits = (text) => new Blob([text]).size <= MAX_MESSAGE_BYTES;
