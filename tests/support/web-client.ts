// A browser without a screen: it keeps cookies, follows no redirect by itself, and fills in the token of forms.
import assert from "node:assert/strict";
import { DomUtils, parseDocument } from "htmlparser2";

type Fields = Record<string, string | string[] | Blob>;

export class WebClient {
  readonly cookies = new Map<string, string>();
  csrf = "";

  constructor(
    public url: string,
    readonly headers: Record<string, string> = {},
  ) {}

  async request(path: string, init: RequestInit = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(this.url + path, {
      redirect: "manual",
      ...init,
      headers: { cookie, ...this.headers, ...init.headers },
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^(.*?)=([^;]*)/.exec(line) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const bytes = Buffer.from(await response.arrayBuffer());
    const body = bytes.toString();
    this.csrf = /name="csrf" value="(.*?)"/.exec(body)?.[1] ?? this.csrf;
    const { status, headers } = response;
    return {
      ...{ status, headers, bytes, body, location: headers.get("location") ?? "" },
      get text() {
        return DomUtils.textContent(parseDocument(body));
      },
      get json() {
        return JSON.parse(body);
      },
    };
  }

  get(path: string) {
    return this.request(path);
  }

  post(path: string, fields: Fields = {}) {
    const pairs = Object.entries({ csrf: this.csrf, ...fields }).flatMap(([name, value]) =>
      [value].flat().map((one) => [name, one]),
    );
    const body = pairs.some(([, value]) => value instanceof Blob) ? new FormData() : new URLSearchParams();
    for (const [name, value] of pairs) body.append(name as string, value as string);
    return this.request(path, { method: "POST", body });
  }

  /** Sends a form, and gives the page that it leads to. */
  async submit(path: string, fields: Fields = {}) {
    const answer = await this.post(path, fields);
    assert.equal(answer.status, 303, answer.text);
    return this.get(answer.location);
  }

  /** Presses the button behind a sign-in link. */
  async signIn(link: string): Promise<this> {
    const token = new URL(link).searchParams.get("token") ?? "";
    assert.equal((await this.post("/sign-in/link", { token })).status, 303);
    await this.get("/quarantine");
    return this;
  }
}

export const elementsOf = (html: string) => DomUtils.findAll(() => true, parseDocument(html).children);
