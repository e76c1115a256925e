// Brands and offices of the United States and Canada. Notation: ../brand-table.ts.
export const NORTH_AMERICA = `
~Chase, Chase Bank, JPMorgan, JPMorgan Chase: chase.{com,co.uk} jpmorgan.com jpmorganchase.com jpmchase.com chasetravel.com
Bank of America, BofA: bankofamerica.com bofa.com ml.com
Wells Fargo: wellsfargo.com wf.com wellsfargoadvisors.com wellsfargoemail.com
Citibank, Citi: citi.com citibank.{com,com.sg,com.hk,co.uk} citigroup.com citicards.com
Capital One: capitalone.{com,ca,co.uk} capitaloneshopping.com
U.S. Bank: usbank.com
PNC, PNC Bank: pnc.com pncbank.com
Truist: truist.com
TD Bank, TD Canada Trust: td.com tdbank.com tdcanadatrust.com
Citizens Bank: citizensbank.com citizensbankonline.com
Fifth Third Bank: 53.com
~Huntington, Huntington Bank: huntington.com
Regions Bank: regions.com
KeyBank: key.com keybank.com
M&T Bank: mtb.com mandtbank.com
~Ally, Ally Bank: ally.com
~Discover, Discover Card: discover.com discovercard.com
Synchrony Bank, ~Synchrony: synchrony.com synchronybank.com synchronyfinancial.com syf.com
Navy Federal: navyfederal.org
USAA: usaa.com
America First Credit Union: americafirst.com
~Chime: chime.com
SoFi: sofi.{com,org}
Charles Schwab, ~Schwab: schwab.com
~Fidelity, Fidelity Investments: fidelity.{com,co.uk,ca,de} fmr.com
~Vanguard: vanguard.com vanguardinvestor.co.uk
Morgan Stanley, E-Trade: morganstanley.com etrade.com etradefinancial.com
Robinhood: robinhood.com
Venmo: venmo.com
~Zelle, Zelle Pay: zellepay.com zelle.com
Cash App: cash.app square.com squareup.com
Experian: experian.{com,co.uk}
Equifax: equifax.{com,ca,co.uk}
TransUnion: transunion.{com,ca}
USPS, US Postal Service, United States Postal Service: usps.{com,gov}
AT&T: att.{com,net} att-mail.com
Verizon: verizon.{com,net} verizonwireless.com vzw.com
Xfinity, Comcast: xfinity.com comcast.{com,net}
~Spectrum: spectrum.{com,net} spectrumemails.com charter.{com,net}
Cox Communications: cox.{com,net}
Walmart: walmart.{com,ca,com.mx} wal-mart.com
~Target: target.{com,com.au}
Costco: costco.{com,ca,co.uk,co.jp,com.au,com.mx}
Sam's Club: samsclub.com
~Best Buy, Geek Squad: bestbuy.{com,ca} geeksquad.com
Home Depot: homedepot.{com,ca,com.mx}
Lowe's: lowes.{com,ca}
Ace Hardware: acehardware.com
Harbor Freight: harborfreight.com
Tractor Supply: tractorsupply.com
Kohl's: kohls.com
Macy's: macys.com
Kroger: kroger.com krogermail.com
CVS: cvs.com cvshealth.com caremark.com
Walgreens: walgreens.com
Dick's Sporting Goods: dickssportinggoods.com dcsg.com
Omaha Steaks: omahasteaks.com
Starbucks: starbucks.{com,ca,co.uk,co.jp}
DoorDash: doordash.com
Ticketmaster: ticketmaster.{*}
Publishers Clearing House: pch.com
~Delta, Delta Air Lines, Delta Airlines: delta.com
American Airlines: aa.com
United Airlines: united.com
Southwest Airlines: southwest.com
~AAA: aaa.com
AARP: aarp.org
State Farm: statefarm.com
Geico: geico.com
Allstate: allstate.com
+Blue Cross Blue Shield, BlueCross: bcbs.com anthem.com bcbsil.com bcbstx.com bcbsm.com
UnitedHealthcare: uhc.com unitedhealthcare.com myuhc.com
Aetna: aetna.com
~Medicare: medicare.gov cms.gov hhs.gov servicesaustralia.gov.au
IRS, Internal Revenue Service: irs.gov
Social Security Administration, ~SSA: ssa.gov socialsecurity.gov
FBI, Federal Bureau of Investigation: fbi.gov ic3.gov
E-ZPass: e-zpassiag.com e-zpassny.com ezpassnj.com ezpassva.com driveezmd.com
SunPass: sunpass.com
FasTrak: bayareafastrak.org thetollroads.com
RBC, Royal Bank of Canada: rbc.com rbcroyalbank.com royalbank.com
Scotiabank: scotiabank.{com,com.mx,com.pe,cl}
BMO, Bank of Montreal: bmo.com
CIBC: cibc.com
~Desjardins: desjardins.com
Interac: interac.ca
Canada Post, Postes Canada: canadapost-postescanada.ca canadapost.ca postescanada.ca
Purolator: purolator.com
Canada Revenue Agency, Agence du revenu du Canada, ~CRA: canada.ca gc.ca
~Rogers: rogers.com
Bell Canada: bell.{ca,net}
Telus: telus.{com,net}
Canadian Tire: canadiantire.ca
Air Canada: aircanada.{com,ca}
`;
