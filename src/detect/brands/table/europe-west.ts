// Brands and offices of Britain, Ireland, France, the Benelux, Spain, Portugal and Italy. Notation: ../brand-table.ts.
export const WESTERN_EUROPE = `
Barclays, Barclaycard: barclays.{co.uk,com,de} barclaycard.{co.uk,de} barclaycardus.com barclaysus.com barclays
Lloyds Bank, ~Lloyds: lloydsbank.{com,co.uk} lloydsbankinggroup.com
NatWest: natwest.com natwestgroup.com
Royal Bank of Scotland: rbs.{co.uk,com}
~Halifax: halifax.co.uk halifax-online.co.uk
~Nationwide, Nationwide Building Society: nationwide.{co.uk,com}
~TSB, TSB Bank: tsb.co.uk
Monzo: monzo.{com,me}
Starling Bank: starlingbank.com
Royal Mail: royalmail.com royalmailgroup.com
Parcelforce: parcelforce.{com,co.uk}
Evri: evri.com
HMRC, HM Revenue and Customs, HM Revenue & Customs: gov.uk
DVLA: gov.uk
NHS: nhs.{uk,net}
TV Licensing: tvlicensing.co.uk
~BT, British Telecom: bt.com btinternet.com
Virgin Media: virginmedia.{com,ie,co.uk}
~Sky: sky.{com,de,it,at,uk}
~O2: o2.{co.uk,de,com,cz} o2online.de
British Gas: britishgas.co.uk
Tesco: tesco.{com,ie} tescobank.com tescomobile.com
Sainsbury's: sainsburys.co.uk sainsburysbank.co.uk
Asda: asda.{com,co.uk}
~Argos: argos.co.uk
Currys: currys.{co.uk,ie}
Marks & Spencer, Marks and Spencer: marksandspencer.com
Screwfix: screwfix.{com,ie}
British Airways: britishairways.com ba.com
An Post: anpost.{com,ie}
~AIB, Allied Irish Banks: aib.ie
Bank of Ireland: bankofireland.com boi.com 365online.com
+Crédit Agricole: credit-agricole.{fr,com,it,pl}
Société Générale: societegenerale.{fr,com} socgen.com sg.fr
La Banque Postale, Certicode: labanquepostale.fr
Caisse d'Épargne: caisse-epargne.fr
+Banque Populaire: banquepopulaire.fr
Crédit Mutuel: creditmutuel.{fr,com}
LCL: lcl.fr
Boursorama, BoursoBank: boursorama.{com,fr} boursobank.com
La Poste, Colissimo: laposte.{fr,net,info} colissimo.fr
Chronopost: chronopost.fr
Mondial Relay: mondialrelay.{fr,com,be}
Colis Privé: colisprive.{fr,com}
Ameli, Assurance Maladie: ameli.fr assurance-maladie.fr
DGFiP, impots.gouv, Direction générale des Finances publiques: gouv.fr
ANTAI: gouv.fr
URSSAF: urssaf.fr
~CAF: caf.fr
~Free, Free Mobile, Freebox: free.fr free-mobile.fr freebox.fr freetelecom.fr
SFR: sfr.{fr,com} red-by-sfr.fr
Bouygues Telecom: bouyguestelecom.fr
EDF: edf.{fr,com} edfenergy.com
Engie: engie.{fr,com,be,it,nl}
SNCF: sncf.{com,fr} sncf-connect.com sncf-voyageurs.com
Air France: airfrance.{*} service-airfrance.com flyingblue.com
Vinci Autoroutes, Ulys: vinci-autoroutes.com ulys.com
Leboncoin: leboncoin.fr
Cdiscount: cdiscount.com
Fnac: fnac.{com,es,pt,be}
E.Leclerc: leclerc e-leclerc.com
Leroy Merlin: leroymerlin.{fr,es,it,pt,pl,com.br}
Canal Plus: canalplus.{com,fr}
Doctolib: doctolib.{fr,de,it,com}
Rabobank: rabobank.{nl,com,be}
ABN AMRO: abnamro.{nl,com}
SNS Bank: snsbank.nl sns.nl
ASN Bank: asnbank.nl
bunq: bunq.{com,me}
International Card Services, ~ICS: icscards.nl
PostNL: postnl.{nl,be,post}
Belastingdienst: belastingdienst.nl
DigiD, MijnOverheid: digid.nl overheid.nl
Kamer van Koophandel, KvK: kvk.nl
CJIB: cjib.nl
KPN: kpn.{com,nl}
Ziggo: ziggo.{nl,com}
Odido: odido.nl
Bol.com: bol.com
Marktplaats: marktplaats.nl
Albert Heijn: ah.{nl,be}
ANWB: anwb.nl
KLM: klm.{com,nl} klm-info.com flyingblue.com
Belfius: belfius.be
KBC: kbc.{be,com}
Argenta: argenta.{be,nl}
bpost: bpost.be
itsme: itsme-id.com itsme.be
Proximus: proximus.{be,com}
LuxTrust: luxtrust.{com,lu}
CaixaBank: caixabank.{es,com} lacaixa.es
Banco Sabadell: bancsabadell.com bancosabadell.com
Bankinter: bankinter.{com,es,pt}
Unicaja: unicajabanco.es unicaja.es
Abanca: abanca.com
Ibercaja: ibercaja.es
~Correos, Correos Express: correos.{es,com,cl} correosexpress.{com,es}
SEUR: seur.{com,es,net}
Agencia Tributaria: gob.es agenciatributaria.es aeat.es
DGT, Dirección General de Tráfico: dgt.{es,gob.es}
Movistar: movistar.{es,com,cl,co,com.ar,com.mx,com.pe} telefonica.{com,es}
Endesa: endesa.{com,es} endesaclientes.com
Iberdrola: iberdrola.{es,com,pt}
Mercadona: mercadona.es
El Corte Inglés: elcorteingles.{es,pt}
~Iberia: iberia.{com,es}
Mapfre: mapfre.{com,es,com.br}
CTT: ctt.pt cttexpresso.pt
Caixa Geral de Depósitos, Caixadirecta, CGD: cgd.pt
Millennium BCP: millenniumbcp.pt
Novo Banco: novobanco.pt
MB WAY: mbway.pt
Autoridade Tributária, Portal das Finanças: gov.pt
EDP: edp.{pt,com,com.br}
Via Verde: viaverde.pt
Poste Italiane, PostePay, BancoPosta: poste.it posteitaliane.it postepay.it
Intesa Sanpaolo: intesasanpaolo.com
UniCredit: unicredit.{it,eu,ro} unicreditgroup.eu
Monte dei Paschi: mps.it
BPER: bper.it
Nexi: nexi.it nexigroup.com
Agenzia delle Entrate: gov.it agenziaentrate.it
INPS: inps.it
pagoPA: pagopa.{it,gov.it}
~Aruba: aruba.it
Enel: enel.{it,com,com.br,cl}
Telecom Italia: tim.it telecomitalia.it
BRT, ~Bartolini: brt.it
Telepass: telepass.{com,it}
`;
