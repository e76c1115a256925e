// Brands and offices of the German-speaking and Nordic countries and Poland. Notation: ../brand-table.ts.
export const CENTRAL_EUROPE = `
+Sparkasse, Sparkassen, S-pushTAN: sparkasse.{de,at} s-communication.de sparkassen-finanzportal.de dsgv.de haspa.de berliner-sparkasse.de sparkasse-{koelnbonn,hannover,bremen,dortmund,essen,leipzig,nuernberg,aachen}.de sskm.de ksk-koeln.de frankfurter-sparkasse.de naspa.de
+Volksbank, Volksbanken, Raiffeisenbank, VR Bank, VR SecureGo: vr.de volksbank.{de,at} bvr.de atruvia.de berliner-volksbank.de frankfurter-volksbank.de volksbank-stuttgart.de hannoversche-volksbank.de
Deutsche Bank: deutsche-bank.{de,es,it} db.com deutschebank.{de,be}
Commerzbank: commerzbank.{de,com}
Postbank: postbank.de
DKB, Deutsche Kreditbank: dkb.de
comdirect: comdirect.de
Consorsbank: consorsbank.de
Targobank: targobank.de
HypoVereinsbank: hypovereinsbank.de hvb.de unicredit.de
+Sparda-Bank: sparda.de sparda-{b,bw,west,m,h,sw,n,hessen}.de
Norisbank: norisbank.de
Advanzia: advanzia.com gebuhrenfrei.com
Trade Republic: traderepublic.com
Schufa: schufa.de meineschufa.de
Deutsche Post: deutschepost.{de,com} dhl.de
~Hermes: myhermes.{de,at} hermesworld.com hermes-europe.de hermes.com
Telekom, Deutsche Telekom, T-Online: telekom.{de,com,net,hu,sk} t-online.de magenta.{at,tv}
1&1, 1und1: 1und1.de
GMX: gmx.{net,de,at,ch,com,fr}
WEB.DE: web.de
freenet: freenet.de freenet-mobilfunk.de
Deutsche Bahn: bahn.{de,com} deutschebahn.com
Lufthansa, Miles & More: lufthansa.com miles-and-more.com milesandmore.com lufthansa-group.com lufthansagroup.com
ADAC: adac.de
~ELSTER: elster.de
Bundeszentralamt für Steuern, Bundesfinanzministerium: bund.de bzst.de bundesfinanzministerium.de
Rundfunkbeitrag, Beitragsservice: rundfunkbeitrag.de
Deutsche Rentenversicherung: deutsche-rentenversicherung.de drv-bund.de
+AOK: aok.de
Techniker Krankenkasse: tk.de
Barmer: barmer.de
DAK-Gesundheit: dak.de
HUK-Coburg: huk.de huk24.de huk-coburg.de
+Edeka: edeka.de edeka
Rewe: rewe.de rewe-group.com
Kaufland: kaufland.{de,com,pl,cz,sk,ro,at}
Rossmann: rossmann.{de,pl}
dm-drogerie markt: dm.{de,at}
MediaMarkt: mediamarkt.{de,at,ch,es,nl,be,pl}
~Otto: otto.de
~OBI: obi.{de,at,ch,pl}
~Payback: payback.{de,at,it,pl}
Kleinanzeigen: kleinanzeigen.de ebay-kleinanzeigen.de
Check24: check24.{de,net,at}
+Raiffeisen: raiffeisen.{at,ch,it,ro,hu} rbinternational.com
Erste Bank: erstebank.{at,hu,hr} sparkasse.at erstegroup.com
BAWAG: bawag.{at,com} bawagpsk.com
Bank Austria: bankaustria.at
easybank: easybank.{at,de}
Österreichische Post: post.at
FinanzOnline: gv.at
ÖAMTC: oeamtc.at
ASFINAG: asfinag.at
willhaben: willhaben.at
Swiss Post, Schweizerische Post: post.ch swisspost.ch
PostFinance: postfinance.ch
Swisscom: swisscom.{ch,com} bluewin.ch
SwissPass, SBB: sbb.ch swisspass.ch
TWINT: twint.ch
Viseca: viseca.ch
Migros: migros.{ch,com.tr}
Serafe: serafe.ch
Nordea: nordea.{com,se,fi,dk,no}
Swedbank: swedbank.{se,com,ee,lv,lt}
Handelsbanken: handelsbanken.{se,com,no,co.uk}
Danske Bank: danskebank.{dk,com,fi,se,co.uk}
DNB: dnb.{no,nl,com,de}
SpareBank 1: sparebank1.no
Osuuspankki: op.fi
BankID: bankid.{com,no}
MitID: mitid.dk
Vipps, MobilePay: vipps.no mobilepay.{dk,fi} vippsmobilepay.com
PostNord: postnord.{com,se,dk,no,fi}
Posten Norge: posten.no
~Posti: posti.{fi,com}
Skatteverket: skatteverket.se
Skatteetaten: skatteetaten.no
Skattestyrelsen: skat.dk sktst.dk
Telia: telia.{se,fi,no,dk,ee,lt,com}
Telenor: telenor.{no,se,dk,com}
Elkjøp, Elgiganten: elkjop.no elgiganten.{se,dk}
PKO Bank Polski, PKO BP, iPKO: pkobp.pl ipko.pl
Bank Pekao: pekao.com.pl pekao24.pl
mBank: mbank.{pl,cz,sk}
Alior Bank: aliorbank.pl alior.pl
~Allegro, Allegro Lokalnie: allegro.{pl,cz,sk,com} allegromail.pl allegrolokalnie.pl
Poczta Polska: poczta-polska.pl
Biedronka: biedronka.pl
Orlen: orlen.pl
`;
