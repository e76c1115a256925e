// Carriers, shops, airlines and hotels that work across borders. Notation: ../brand-table.ts.
export const TRADE = `
DHL, DHL Express: dhl.{*} dhlecommerce.{nl,co.uk} dhlparcel.{nl,co.uk} dpdhl.com deutschepost.de dhl
FedEx, Federal Express: fedex.com
~UPS, United Parcel Service, UPS Express: ups.com upsemail.com
DPD: dpd.{*,com.pl} dpdlocal.co.uk dpdgroup.{com,co.uk}
GLS: gls-group.{com,eu} gls-pakete.de gls-germany.com gls-italy.com gls-spain.es gls-info.nl gls.de
Aramex: aramex.{com,com.au}
Maersk: maersk.com
SF Express: sf-express.com sf-international.com
InPost: inpost.{pl,co.uk,eu,it,es}
eBay: ebay.{*,us} ebayimg.com ebayinc.com ebaystatic.com
AliExpress: aliexpress.{com,us,ru}
Alibaba: alibaba.com alibabagroup.com alibabacloud.com alibaba-inc.com
Temu: temu.com temuemail.com
Shein: shein.{com,co.uk,com.mx} sheinemail.com
Etsy: etsy.{com,me}
Vinted: vinted.{*,lt}
Zalando: zalando.{*} zalando-lounge.{de,com,fr}
Shopee: shopee.{com,com.br,sg,ph,tw,vn,co.id,co.th,com.my}
OLX: olx.{com,pl,pt,ro,ua,in,bg,com.br}
IKEA: ikea.{*,net}
Lidl: lidl.{*} lidlplus.com
Aldi: aldi.{*,us} aldi-sued.de aldi-nord.de alditalk.de
Carrefour: carrefour.{com,fr,es,be,it,pl,com.br,com.ar}
~Decathlon: decathlon.{*,net}
Sephora: sephora.{*}
Ray-Ban: ray-ban.com
Louis Vuitton: louisvuitton.com
Oral-B: oralb.{*} pg.com
~Dyson: dyson.{*}
Booking.com: booking.com bstatic.com
Airbnb: airbnb.{*} abnb.me
Expedia: expedia.{*} expediamail.com expediagroup.com
~Uber, Uber Eats: uber.com ubereats.com
Marriott, Marriott Bonvoy: marriott.com email-marriott.com marriott-service.com res-marriott.com
~Hilton, Hilton Honors: hilton.com hiltonhonors.com
~Emirates, Emirates Airline: emirates.{com,email}
Qatar Airways: qatarairways.{com,com.qa}
Turkish Airlines: turkishairlines.com thy.com
Ryanair: ryanair.com ryanairemail.com
easyJet: easyjet.com
Vodafone: vodafone.{*,com.tr}
T-Mobile: t-mobile.{com,pl,cz,nl,de,at}
~Orange: orange.{fr,com,es,be,pl,ro,sk,lu} wanadoo.fr sosh.fr
`;
