// Turns a held message's HTML into HTML with its look and none of its powers: no script, form, link or remote
// content. The sandbox and content security policy that it is served with would stop each of those a second time.
import sanitizeHtml from "sanitize-html";

const MAX_NESTING = 200;
/** Counted at each use, as one picture may be shown any number of times. */
const MAX_PICTURE_CHARACTERS = 6_000_000;
/** A shorter run of text is in some sentence by chance. */
const MIN_MARKED_CHARACTERS = 12;
const EMBEDDED_PICTURE = /^data:image\/(?:png|jpeg|gif|webp);base64,[a-z\d+/=\s]*$/i;
/** A declaration that could load something. A backslash could spell any of the others. */
const LOADS = /url|image|src|@|\\|expression|binding|behavior/i;

const TAGS =
  `abbr address article aside b bdi big blockquote br caption center cite code col colgroup dd del div dl dt em
  figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins li ol p pre q s section small span strike strong
  sub sup table tbody td tfoot th thead tr tt u ul`.split(/\s+/);
const ATTRIBUTES = `align alt bgcolor border cellpadding cellspacing color colspan dir face height rowspan size style
  title valign width`.split(/\s+/);

export const asText = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Takes escaped text. Tags cut a sentence into runs, so a run that is part of a sentence is marked too. */
function marked(run: string, sentences: readonly string[]): string {
  const words = run.trim().replace(/\s+/g, " ");
  if (words.length >= MIN_MARKED_CHARACTERS && sentences.some((sentence) => sentence.includes(words)))
    return `<mark>${run}</mark>`;
  return sentences.reduce((text, sentence) => {
    const pattern = sentence.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(" ", "\\s+");
    return words.includes(sentence) ? text.replace(new RegExp(pattern), "<mark>$&</mark>") : text;
  }, run);
}

/** `pictureAt` gives the `data:` address to show for an image's source, if there is one. */
export function sanitise(
  html: string,
  sentences: readonly string[],
  pictureAt: (source: string) => string | undefined,
): string {
  const toMark = sentences.filter((sentence) => sentence.length >= MIN_MARKED_CHARACTERS).map(asText);
  let pictureBudget = MAX_PICTURE_CHARACTERS;
  return sanitizeHtml(html, {
    allowedTags: TAGS,
    allowedAttributes: { "*": ATTRIBUTES, img: ["src"] },
    allowedClasses: { span: ["link", "picture"] },
    allowedSchemes: ["data"],
    nonTextTags: ["script", "style", "textarea", "option", "title", "template", "noscript", "svg", "math", "xmp"],
    nestingLimit: MAX_NESTING,
    parseStyleAttributes: false,
    textFilter: (run) => marked(run, toMark),
    transformTags: {
      a: (_, attribs) => ({ tagName: "span", attribs: { ...attribs, class: "link", title: attribs.href ?? "" } }),
      img: (tagName, attribs): sanitizeHtml.Tag => {
        const src = pictureAt(attribs.src ?? "") ?? "";
        pictureBudget -= src.length;
        if (pictureBudget > 0 && EMBEDDED_PICTURE.test(src)) return { tagName, attribs: { alt: "", ...attribs, src } };
        return { tagName: "span", attribs: attribs.alt ? { class: "picture" } : {}, text: attribs.alt ?? "" };
      },
      "*": (tagName, attribs) => {
        const declarations = (attribs.style ?? "").split(";").filter((declaration) => !LOADS.test(declaration));
        return { tagName, attribs: { ...attribs, style: declarations.join(";") } };
      },
    },
  });
}
