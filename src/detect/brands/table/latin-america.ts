// Brands and offices of Brazil and the rest of Latin America. Notation: ../brand-table.ts.
export const LATIN_AMERICA = `
Banco do Brasil, Ourocard: bb.com.br bancodobrasil.com.br
Bradesco: bradesco.com.br bradescoseguros.com.br bradescocartoes.com.br bradescosaude.com.br bradesco
Itaú, Itaucard: itau.{com.br,cl,co,com.uy} itau-unibanco.com.br itaucard.com.br itau
~Caixa, Caixa Econômica: caixa.gov.br
Nubank: nubank.com.br nu.com.{mx,co}
Banco Inter: bancointer.com.br inter.co
C6 Bank: c6bank.com.br
BTG Pactual: btgpactual.com
+Sicoob: sicoob.com.br
Sicredi: sicredi.com.br
Banrisul: banrisul.com.br
PicPay: picpay.com
PagBank, PagSeguro: pagbank.com.br pagseguro.{com.br,uol.com.br}
Livelo: livelo.com.br pontoslivelo.com.br
Serasa: serasa.com.br serasaexperian.com.br
Correios: correios.com.br
Jadlog: jadlog.com.br
Receita Federal: gov.br
Detran: gov.br
INSS: gov.br
Sem Parar: semparar.com.br
Mercado Livre, Mercado Libre, Mercado Pago: mercadolivre.{com.br,com} mercadolibre.{com,cl,com.ar,com.mx,com.co,com.pe,com.uy,com.ve,com.ec} mercadopago.{com,cl,com.br,com.ar,com.mx,com.co}
Magazine Luiza, Magalu: magazineluiza.com.br magalu.com magalu.com.br
~Americanas, Lojas Americanas: americanas.{com.br,com}
Casas Bahia: casasbahia.com.br
iFood: ifood.com.br
~Vivo: vivo.{com.br,com}
~Claro: claro.{com.br,com.co,com.ar,com.pe}
Locaweb: locaweb.com.br
UOL: uol.com.br
+Unimed: unimed.coop.br
~Smiles: smiles.com.br
~LATAM, LATAM Airlines, LATAM Pass: latam.com latamairlines.com
Banamex, Citibanamex: banamex.com citibanamex.com
Banorte: banorte.com
Banco Azteca: bancoazteca.com.mx
Coppel, BanCoppel: coppel.com bancoppel.com
Servicio de Administración Tributaria: gob.mx
Comisión Federal de Electricidad, ~CFE: cfe.{mx,gob.mx}
Telcel: telcel.com
Telmex: telmex.com
~Estafeta: estafeta.com
Aeroméxico: aeromexico.com
Bancolombia: bancolombia.{com,com.co} grupobancolombia.com notificacionesbancolombia.com
Davivienda: davivienda.com
Nequi: nequi.com.co
Servientrega: servientrega.com
Avianca: avianca.com
BancoEstado: bancoestado.cl
Banco de Chile: bancochile.cl
Chilexpress: chilexpress.cl
Falabella: falabella.{com,cl,com.co,com.pe} bancofalabella.{cl,pe,com.co}
Banco Galicia: bancogalicia.{com,com.ar} galicia.ar
Correo Argentino: correoargentino.com.ar
AFIP: gob.ar gov.ar
Interbank Perú: interbank.{pe,com.pe}
SUNAT: gob.pe
Banco Pichincha: pichincha.com
Banreservas: banreservas.com
`;
