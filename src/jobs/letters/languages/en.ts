// Reports, summaries and alerts in English.

export const en = {
  noSubject: "(no subject)",
  from: "From",
  to: "To",
  review: "Review this message",
  openReview: "Open the quarantine",

  reportSubject: (count: number): string =>
    count === 1 ? "1 message was held for you" : `${count} messages were held for you`,
  reportIntro:
    "This mail looked unsafe, so it was kept out of your inbox. If you were not expecting it, there is nothing to do.",
  reportMore: "More mail was held than fits here. These are the newest messages.",
  reportAsk: "If you need one of these messages, ask your mail administrator to release it.",
  reportFooter: (days: number): string =>
    days === 1 ? "Held mail is deleted after a day." : `Held mail is deleted after ${days} days.`,
  reportPreferences: "Change or stop these reports",

  requestSubject: (user: string): string => `${user} asks for the release of a held message`,
  requestIntro: "Only an administrator can release this message. Look at its reasons before you do.",
  requestCommand: (id: string): string => `To release it from a terminal: mailweir quarantine release ${id}`,
  notReleased: {
    declined: {
      subject: "Your request for release was declined",
      text: "This message will not be delivered. If you need it, ask its sender to send it again, at an address or number that you already know.",
    },
    expired: {
      subject: "Nobody answered your request for release",
      text: "This message has been held for as long as mail is kept, and is now being deleted. If you need it, ask its sender to send it again.",
    },
    refused: {
      subject: "A released message could not be delivered",
      text: "The mail server refused this message, so it is back in the quarantine. Your administrator can see why.",
    },
  },

  summarySubject: (held: string, all: string): string => `Mail summary: ${held} of ${all} held`,
  summaryPeriod: (from: string, to: string): string => `From ${from} to ${to}.`,
  scanned: "Messages scanned",
  heldInPeriod: "Held or refused",
  heldNow: "In the quarantine now",
  requests: "Requests for release waiting",
  undelivered: "Releases and reports that could not be sent",
  lures: "What the risky mail was after",
  targets: "Most targeted",

  alertSubject: "Much more mail than usual is being held",
  alertIntro: (held: string, all: string, share: string): string =>
    `In the last two hours, ${held} of ${all} messages (${share}) were held or refused.`,
  alertUsual: (share: string): string => `In the week before, it was ${share}.`,
  alertAdvice:
    "Either a phishing campaign is under way, or legitimate mail is being held. Look at the newest held mail, and at any recent change of settings.",

  loopSubject: "Released mail is passing the filter again",
  loopIntro:
    "Mail that Mailweir sent came back to it. A released message that does so is held again and does not reach its recipient.",
  loopAdvice: 'Run "mailweir doctor", which names the fix, then release the message again.',
};
