// Brands and offices of Japan, India, Australia and their neighbours. Notation: ../brand-table.ts.
export const ASIA_PACIFIC = `
Rakuten, 楽天: rakuten.{co.jp,com,ne.jp,jp,tv,fr,ca,de} rakuten-card.co.jp rakuten-bank.co.jp rakuten-sec.co.jp r10.to
SMBC, Vpass, 三井住友: smbc.co.jp smbc-card.com vpass.ne.jp smbcnikko.co.jp smbcgroup.com smtb.jp
MUFG, 三菱UFJ: mufg.jp nicos.co.jp
Mizuho, みずほ銀行: mizuhobank.co.jp mizuho-fg.co.jp mizuho-sc.com mizuhogroup.com
Resona, りそな: resonabank.co.jp resona-gr.co.jp
Japan Post, 日本郵便, ゆうちょ: japanpost.jp
JCB, MyJCB: jcb.{co.jp,jp,com} global.jcb
AEON Card, ~AEON, イオンカード, イオン銀行: aeon.{co.jp,com} aeonbank.co.jp
Saison Card, セゾンカード: saisoncard.co.jp
EPOS Card, エポスカード: eposcard.co.jp
Orico, オリコカード: orico.co.jp
Viewcard, ビューカード: viewsnet.jp jreast.co.jp
PayPay: paypay.ne.jp paypay-card.co.jp paypay-bank.co.jp paypay-corp.co.jp
Mercari, メルカリ: mercari.{com,jp}
SBI Securities, SBI証券: sbisec.co.jp
~Nomura, 野村證券: nomura.{co.jp,com}
Monex, マネックス証券: monex.co.jp
Kuroneko Yamato, ヤマト運輸, クロネコ: kuronekoyamato.co.jp
Sagawa, 佐川急便: sagawa-exp.co.jp
Docomo, ドコモ: docomo.ne.jp nttdocomo.co.jp
SoftBank, ソフトバンク: softbank.{jp,ne.jp,co.jp} softbank
KDDI, au PAY: kddi.com au.com auone.jp
Eki-net, えきねっと: eki-net.com
ETC Meisai, ETC利用照会: etc-meisai.jp
TEPCO, 東京電力: tepco.co.jp
National Tax Agency, 国税庁: go.jp
All Nippon Airways, ANAマイレージ, 全日空: ana.co.jp
Japan Airlines, JAL, 日本航空: jal.{co.jp,com}
State Bank of India, SBI: sbi.co.in onlinesbi.com sbicard.com sbi.bank.in sbi
HDFC, HDFC Bank: hdfcbank.{com,net} hdfc.{com,bank.in} hdfcbank.bank.in hdfclife.com hdfcsec.com
ICICI, ICICI Bank: icicibank.com icici.bank.in icicidirect.com
Axis Bank: axisbank.{com,co.in} axis.bank.in
Kotak: kotak.{com,bank.in}
Punjab National Bank: pnbindia.in pnb.{co.in,bank.in}
Reserve Bank of India: rbi.org.in
Paytm: paytm.{com,in} paytmbank.com
PhonePe: phonepe.com
Flipkart: flipkart.com
India Post: indiapost.gov.in
Income Tax Department: gov.in
IRCTC: irctc.{co.in,com}
Airtel: airtel.{in,com,com.ng,africa}
Jio: jio.com
Commonwealth Bank, CommBank: commbank.com.au cba.com.au commbank
Westpac: westpac.{com.au,co.nz}
ANZ: anz.{com,com.au,co.nz}
~NAB, National Australia Bank: nab.com.au
Bendigo Bank: bendigobank.com.au
Australia Post, AusPost: auspost.com.au
myGov, Centrelink, Services Australia: gov.au mygov.{in,ie,scot}
Australian Taxation Office, ~ATO: gov.au
Linkt: linkt.com.au
Telstra: telstra.{com,com.au} bigpond.com
Optus: optus.com.au optusnet.com.au
Woolworths: woolworths.{com.au,co.za,co.nz}
~Coles: coles.com.au
Bunnings: bunnings.{com.au,co.nz}
Qantas: qantas.{com,com.au}
Medibank: medibank.com.au
NRMA: nrma.com.au mynrma.com.au
NZ Post: nzpost.co.nz
Kiwibank: kiwibank.co.nz
DBS Bank: dbs.{com,com.sg}
OCBC: ocbc.com
SingPost: singpost.com
Maybank: maybank.com maybank2u.com.my
GCash: gcash.com
`;
