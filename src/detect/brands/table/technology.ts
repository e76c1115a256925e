// Mail, cloud, social, streaming, game and security companies. The notation is described in ../brand-table.ts.
export const TECHNOLOGY = `
Microsoft, Microsoft 365, Office 365, O365, ~Outlook, Hotmail, OneDrive, SharePoint, Microsoft Teams, ~Azure, Windows Defender, Xbox, Skype: microsoft.com microsoftonline.{com,us} office365.us microsoft365.com office.com office.net office365.com outlook.com hotmail.com live.com msn.com bing.com onedrive.com sharepoint.com sharepointonline.com azure.com windows.com windowsazure.com xbox.com xboxlive.com skype.com aka.ms 1drv.ms onmicrosoft.com microsoftstore.com microsoftemail.com microsoftsupport.com microsoftrewards.com msauth.net msftauth.net visualstudio.com dynamics.com yammer.com onenote.com powerbi.com microsoft
Google, Gmail, Google Drive, Google Workspace, YouTube: google.{*,co,co.id,co.il,co.kr,co.th,co.za,com.co,com.eg,com.hk,com.ng,com.pe,com.ph,com.pk,com.tw,com.ua,com.vn,ru,org,cn,dev,com.my,com.sa,ae,bg,hr,rs,si,lt,lv,ee} gmail.com googlemail.com youtube.com youtu.be youtube-nocookie.com youtubekids.com g.co gle goo.gl android.com chrome.com withgoogle.com googleblog.com googleapis.com googleusercontent.com googlegroups.com googlesource.com googleadservices.com googlesyndication.com googletagmanager.com googlevideo.com google-analytics.com gstatic.com google goog youtube
~Apple, Apple ID, Apple Account, Apple Pay, Apple Store, Apple Support, iCloud, iTunes: apple.com apple.co apple.news apple.com.cn icloud.com icloud.com.cn itunes.com me.com mac.com applecard.apple cdn-apple.com apple
Amazon, Amazon Prime, Prime Video, ~AWS, アマゾン: amazon.{com,ae,ca,cn,co.jp,co.uk,co.za,com.au,com.be,com.br,com.mx,com.tr,de,eg,es,fr,ie,in,it,jp,nl,pl,sa,se,sg,at,jobs,science} amzn.{to,com,eu,asia} a.co primevideo.com amazonaws.com amazonses.com amazonpay.{com,in} amazonmusic.com aboutamazon.{com,co.uk,de,eu} media-amazon.com ssl-images-amazon.com amazon-adsystem.com awscloud.com audible.{com,co.uk,de} amazon aws
Facebook, ~Meta, Meta Business, Meta for Business, Meta Platforms, Meta Ads: facebook.com facebookmail.com facebook.net fb.com fb.me fb.watch m.me fbcdn.net meta.com meta.ai metamail.com messenger.com instagram.com oculus.com workplace.com
Instagram: instagram.com cdninstagram.com ig.me instagr.am facebookmail.com facebook.com meta.com threads.{net,com}
WhatsApp: whatsapp.{com,net} wa.me facebookmail.com meta.com
LinkedIn: linkedin.{com,cn} lnkd.in licdn.com
Twitter: twitter.com x.com t.co twimg.com
TikTok: tiktok.com tiktokshop.com tiktokv.com tiktokcdn.com
Snapchat: snapchat.com snap.com
~Telegram: telegram.{org,me} t.me
~Discord, Discord Nitro: discord.{com,gg,gift} discordapp.{com,net}
Pinterest: pinterest.{*} pin.it
Yahoo: yahoo.{*,net,com.tw,com.hk} yahooinc.com yahoo-inc.com yahoo-corp.jp ymail.com
AOL: aol.{com,de,co.uk}
~Proton, Proton Mail: proton.me protonmail.{com,ch} protonvpn.com
Zoho: zoho.{com,eu,in} zohocorp.com zohomail.{com,eu} zohoaccounts.com
Dropbox, HelloSign: dropbox.{com,tech} dropboxmail.com dropboxusercontent.com db.tt hellosign.com docsend.com
WeTransfer: wetransfer.com we.tl
ShareFile: sharefile.{com,eu} sf-notifications.com
DocuSign: docusign.{com,net,co.uk,de,fr,com.au,com.br}
Adobe, Adobe Sign, Acrobat Sign: adobe.{com,io,ly} adobesign.com echosign.com adobesystems.com adobelogin.com acrobat.com
PandaDoc: pandadoc.{com,net}
SignNow: signnow.com
eFax: efax.com
RingCentral: ringcentral.com
~Zoom: zoom.{us,com} zoomgov.com
Webex: webex.com cisco.com
~Slack: slack.com slackhq.com
Salesforce: salesforce.com force.com
Okta: okta.com
~Workday: workday.com myworkday.com
ADP: adp.{com,ca}
Intuit, QuickBooks, TurboTax: intuit.{com,ca} quickbooks.com turbotax.{com,ca}
Xero: xero.com
GitHub: github.{com,blog,dev,io} githubusercontent.com githubstatus.com githubassets.com
OpenAI, ChatGPT: openai.com chatgpt.com
Mailchimp: mailchimp.com mailchimpapp.com intuit.com
SendGrid: sendgrid.{com,net} twilio.com
Cloudflare: cloudflare.{com,net,tv} cloudflarestatus.com
GoDaddy: godaddy.com secureserver.net
Namecheap: namecheap.com
IONOS: ionos.{com,de,fr,es,it,co.uk,ca,mx,at} 1und1.de
~Strato: strato.{de,com,nl,es,fr}
OVHcloud, OVH: ovhcloud.com ovh.{com,net,ca}
Hostinger: hostinger.{com,com.br,es,fr,in}
Bluehost: bluehost.com
Squarespace: squarespace.{com,info}
Wix: wix.com
Shopify: shopify.{com,dev} shopifyemail.com myshopify.com shop.app
cPanel: cpanel.{net,com}
Norton, LifeLock, Norton LifeLock: norton.com nortonlifelock.com lifelock.com gendigital.com
McAfee: mcafee.com
Avast: avast.com
Avira: avira.com
Bitdefender: bitdefender.{com,de,fr,es,ro,co.uk}
Kaspersky: kaspersky.{*,ru}
Malwarebytes: malwarebytes.{com,org}
TotalAV: totalav.com
Webroot: webroot.com
NordVPN: nordvpn.com nordaccount.com
LastPass: lastpass.{com,eu}
1Password: 1password.{com,eu,ca}
Bitwarden: bitwarden.{com,eu}
Netflix: netflix.{com,net} nflx.it nflxext.com
Spotify: spotify.{com,link} spotifymail.com spoti.fi
Disney, Disney Plus: disneyplus.com disney.{*} go.com disneyaccount.com
Hulu: hulu.{com,jp} hulumail.com
HBO Max, HBO: hbomax.com max.com hbo.com
Paramount Plus, ~Paramount: paramountplus.com paramount.com
~Peacock, Peacock TV: peacocktv.com
DAZN: dazn.com
Deezer: deezer.com
SiriusXM: siriusxm.{com,ca}
~Steam, Steam Community, Steam Support: steampowered.com steamcommunity.com steamstatic.com valvesoftware.com
PlayStation: playstation.{com,net} sony.com sonyentertainmentnetwork.com
Nintendo, 任天堂, ニンテンドー: nintendo.{*,net} nintendo-europe.com
Epic Games: epicgames.com
Roblox: roblox.com
~Blizzard, Battle.net: battle.net blizzard.com
Samsung: samsung.com samsungusa.com samsung-mail.com
~Indeed: indeed.com indeedemail.com
Naver: naver.com navercorp.com
`;
