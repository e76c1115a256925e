// Gathers text from the pieces between tags. Layout tables put dozens of breaks between two sentences,
// so only the strongest is kept, and only between pieces of text.

export type Gap = "" | " " | "\n";

export class RunningText {
  #text = "";
  #gap: Gap = "";

  add(text: string): void {
    this.#text = this.#text === "" ? text : this.#text + this.#gap + text;
    this.#gap = "";
  }

  part(gap: Gap): void {
    if (this.#gap !== "\n") this.#gap = gap;
  }

  /** What has been gathered since the last call. */
  take(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }
}
