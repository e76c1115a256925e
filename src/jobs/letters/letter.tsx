// The one layout of the mail that Mailweir writes, as text and as HTML. It loads nothing, and every string in a
// letter stays text. Styles are inline and the frame is a table, as mail clients honour little else.
import type { JSX } from "preact";
import { render } from "preact-render-to-string";
import type { Language } from "../../catalogue/words.js";

interface LetterLink {
  readonly label: string;
  readonly url: string;
}

export interface Card {
  readonly title: string;
  readonly lines: readonly string[];
  readonly warning?: { readonly label: string; readonly text: string; readonly grave: boolean } | undefined;
  readonly link?: LetterLink | undefined;
}

export interface Figures {
  readonly heading?: string;
  readonly rows: readonly (readonly [label: string, value: string])[];
}

export interface Letter {
  readonly language: Language;
  /** It is for the mailbox of that very address, whatever aliases the mail server has. */
  readonly direct?: boolean | undefined;
  /** Also the heading. */
  readonly subject: string;
  readonly paragraphs: readonly string[];
  readonly figures?: readonly Figures[];
  readonly cards?: readonly Card[];
  /** Under the cards. */
  readonly closing?: string | undefined;
  readonly button?: LetterLink | undefined;
  readonly footer?: string;
  readonly footerLink?: LetterLink | undefined;
}

const FONT = "font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif";
const [INK, MUTED, LINE, ACCENT] = ["#1c2430", "#566273", "#dfe4ea", "#14608c"];
const WRAP = "overflow-wrap:anywhere;word-break:break-word";

function CardView({ title, lines, warning, link }: Card): JSX.Element {
  const [colour, tint] = warning?.grave ? ["#a3231b", "#fdeceb"] : ["#7a4d00", "#fff4dc"];
  return (
    <div style={`border:1px solid ${LINE};border-radius:8px;padding:14px 16px;margin:0 0 12px;${WRAP}`}>
      <div style="font-weight:600;font-size:16px">{title}</div>
      {lines.map((line) => (
        <div style={`color:${MUTED};font-size:14px`}>{line}</div>
      ))}
      {warning && (
        <div style="margin-top:10px;font-size:14px">
          <span style={`background:${tint};color:${colour};font-weight:600;border-radius:4px;padding:2px 7px`}>
            {warning.label}
          </span>{" "}
          {warning.text}
        </div>
      )}
      {link && (
        <div style="margin-top:10px;font-size:14px">
          <a href={link.url} style={`color:${ACCENT};font-weight:600`}>
            {link.label}
          </a>
        </div>
      )}
    </div>
  );
}

function FiguresView({ heading, rows }: Figures): JSX.Element {
  const cell = `padding:7px 0;border-bottom:1px solid ${LINE};font-size:15px`;
  return (
    <>
      {heading && <h2 style="font-size:16px;margin:0 0 4px">{heading}</h2>}
      <table style="width:100%;border-collapse:collapse;margin:0 0 20px">
        {rows.map(([label, value]) => (
          <tr>
            <th scope="row" style={`${cell};text-align:left;font-weight:400;${WRAP}`}>
              {label}
            </th>
            <td style={`${cell};text-align:right;font-weight:600`}>{value}</td>
          </tr>
        ))}
      </table>
    </>
  );
}

export function letterHtml(letter: Letter): string {
  const { language, subject, paragraphs, figures, cards, closing, button, footer, footerLink } = letter;
  const page = (
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width,initial-scale=1" />
        <meta name="format-detection" content="telephone=no,address=no,email=no,date=no,url=no" />
        <title>{subject}</title>
      </head>
      <body style="margin:0;padding:20px 10px;background:#f2f4f7">
        <table
          role="presentation"
          style={`width:100%;max-width:620px;margin:0 auto;border-spacing:0;${FONT};line-height:1.5;color:${INK}`}
        >
          <tr>
            <td style={`padding:0 4px 10px;font-weight:700;color:${ACCENT}`}>Mailweir</td>
          </tr>
          <tr>
            <td style={`background:#ffffff;border:1px solid ${LINE};border-radius:10px;padding:24px`}>
              <h1 style="font-size:21px;line-height:1.3;margin:0 0 12px">{subject}</h1>
              {paragraphs.map((paragraph) => (
                <p style={`margin:0 0 16px;font-size:15px;${WRAP}`}>{paragraph}</p>
              ))}
              {figures?.map(FiguresView)}
              {cards?.map(CardView)}
              {closing && <p style="margin:0 0 16px;font-size:15px">{closing}</p>}
              {button && (
                <a
                  href={button.url}
                  style={`display:inline-block;margin-top:6px;background:${ACCENT};color:#ffffff;font-weight:600;font-size:15px;text-decoration:none;border-radius:6px;padding:11px 20px`}
                >
                  {button.label}
                </a>
              )}
            </td>
          </tr>
          <tr>
            <td style={`padding:14px 4px;font-size:13px;color:${MUTED}`}>
              {footer}{" "}
              {footerLink && (
                <a href={footerLink.url} style={`color:${MUTED}`}>
                  {footerLink.label}
                </a>
              )}
            </td>
          </tr>
        </table>
      </body>
    </html>
  );
  return `<!doctype html>${render(page)}`;
}

export function letterText(letter: Letter): string {
  const linkText = (link: LetterLink | undefined): string | undefined => link && `${link.label}: ${link.url}`;
  const block = (...lines: (string | undefined)[]): string => lines.filter(Boolean).join("\n");
  const blocks = [
    letter.subject,
    ...letter.paragraphs,
    ...(letter.figures ?? []).map(({ heading, rows }) => block(heading, ...rows.map((row) => `  ${row.join(": ")}`))),
    ...(letter.cards ?? []).map(({ title, lines, warning, link }) =>
      block(`* ${title}`, ...lines, warning && `${warning.label}: ${warning.text}`, linkText(link)).replaceAll(
        "\n",
        "\n  ",
      ),
    ),
    letter.closing,
    linkText(letter.button),
    block(letter.footer, linkText(letter.footerLink)),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
