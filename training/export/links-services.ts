// Services that the link model must know whatever the corpus lists hold. A name covers its subdomains.
import type { Service } from "../../src/detect/links/site-table.js";

const names = (text: string): readonly string[] => text.trim().split(/\s+/);

export const OWN_SERVICES: Readonly<Record<Service, readonly string[]>> = {
  // Where the bulk-mail, marketing and mail-security companies count clicks.
  tracker: names(`
    sendgrid.net list-manage.com mandrillapp.com mailchi.mp campaign-archive.com mcusercontent.com
    exacttarget.com exct.net pardot.com marketingcloudapis.com
    klaviyomail.com klclick.com klclick1.com klclick2.com klclick3.com kmail-lists.com
    sendibm1.com sendibm2.com sendibm3.com sendibm4.com sendibt1.com sendibt2.com sendibt3.com sendibt4.com
    sp1-brevo.net sparkpostmail1.com marketingautomation.services mjt.lu awstrack.me pstmrk.it sparkpostmail.com spgo.io mailgun.org resend-links.com
    hubspotlinks.com hubspotemail.net hubspotstarter.net hubspotfree.net hs-sales-engage.com
    rs6.net ccsend.com createsend.com createsend1.com cmail1.com cmail2.com cmail19.com cmail20.com
    mlsend.com mlsend2.com convertkit-mail.com convertkit-mail2.com convertkit-mail4.com kit-mail3.com
    acemlna.com acemlnb.com acemlnc.com acemlnd.com activehosted.com aweber.com icptrack.com e2ma.net
    customeriomail.com intercom-clicks.com intercom-mail.com via.intercom.io links.iterable.com
    mkto-ab.com en25.com eloqua.com rsys2.net emltrk.com cheetahmail.com bronto.com dotdigital-email.com
    trackedlink.net emarsys.net sailthru.com mkt.dynamics.com maillist-manage.com maillist-manage.eu
    soundestlink.com omnisendlink.com mail.beehiiv.com ablink.email lnks.gd govdelivery.com
    crsend.com newsletter2go.com inxmail.com inxserver.com emailsys1a.net mailingwork.de
    rdstation.email acumbamail.com mdirector.com sarbacane.com mailin.fr mailup.com emailsp.com laposta.nl
    spmailtechno.com spmailtechnol.com spmailtechnolo.com sparkpostmail2.com cmail3.com cmail4.com cmail5.com
    createsend2.com createsend3.com createsend4.com createsend5.com updatemyprofile.com forward-to-friend.com
    list-manage1.com list-manage2.com campaign-archive1.com campaign-archive2.com
    convertkit-mail3.com kit-mail6.com mailerlite.io getdrip.com dripemail2.com keap-link001.com
    infusion-links.com bmetrack.com madmimi.com emlnk.com emlnk1.com emlnk9.com eomail1.com eomail4.com
    eocampaign1.com flodeskemail.com msgfocus.com dmtrk.net ddlnk.net trackedweb.net mailplus.nl webpower.eu
    xqueue.de maileon.com srv2.de scnem.com scnem2.com emailsys1c.net emailsys2a.net
    sendcockpit.com nl2go.com mailchef.4dem.it musvc1.net musvc2.net musvc3.net emlsend.com
    hubspotlinksfree.com hubspotlinksstarter.com sidekickopen.com cuenote.jp sendpul.se
    url.emailprotection.link link.edgepilot.com shared.outlook.inky.com protect.checkpoint.com url.avanan.click
    mimecast.com mimecastprotect.com urldefense.com linkprotect.cudasvc.com secure-web.cisco.com
    safelinks.protection.outlook.com protection.sophos.com clicktime.symantec.com
  `),
  shortener: names("bit.ly tinyurl.com t.co is.gd cutt.ly rb.gy t.ly shorturl.at ow.ly rebrand.ly s.id qrco.de"),
  subdomains: names(`
    weebly.com weeblysite.com godaddysites.com glitch.me wordpress.com tumblr.com substack.com medium.com
    000webhostapp.com mybluehost.me hostingersite.com site123.me webnode.page yolasite.com ucoz.net tilda.ws
    neocities.org gitbooks.io contaboserver.net onmicrosoft.com publicvm.com work.gd mooo.com
  `),
  content: names(`
    docs.google.com drive.google.com sites.google.com script.google.com forms.gle storage.googleapis.com
    forms.office.com forms.microsoft.com sway.office.com 1drv.ms telegra.ph linktr.ee ipfs.io
    cloudflare-ipfs.com nftstorage.link dweb.link pastebin.com tally.so sibforms.com
  `),
  freeMail: [],
};
