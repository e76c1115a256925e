// Cards, payment services, cryptocurrency firms and banks that work across borders. Notation: ../brand-table.ts.
export const MONEY = `
PayPal: paypal.{*,me,co.il,com.hk} paypalobjects.com paypal-communication.com paypal-community.com paypal-corp.com paypalcredit.com py.pl
~Visa, Visa Secure, Verified by Visa: visa.{*}
Mastercard: mastercard.{*,us} priceless.com
American Express, Amex, アメリカン・エキスプレス: americanexpress.{*} aexp.com amex.co amextravel.com
Diners Club: dinersclub.{com,de,at,ch} diners.co.jp
~Stripe: stripe.{com,dev}
~Square: squareup.com square.{com,link}
~Wise, TransferWise: wise.com transferwise.com
Revolut: revolut.{com,me}
N26: n26.com
Klarna: klarna.{*,net}
Afterpay: afterpay.com
Payoneer: payoneer.com
Skrill: skrill.com
SumUp: sumup.{com,de,co.uk,fr,it}
Western Union: westernunion.com wu.com
MoneyGram: moneygram.com
Alipay: alipay.com
HSBC: hsbc.{*,com.hk,ae} hsbcnet.com hsbc
~Santander, Banco Santander, Santander Bank: santander.{com,co.uk,de,pl,pt,cl,com.br,com.mx,com.ar} bancosantander.es santanderbank.com gruposantander.{com,es} santanderconsumer.{com,se,no,es,at} santanderconsumerusa.com
BBVA, Bancomer: bbva.{com,es,mx,pe,it,de,com.ar,com.co} bbvanet.com.mx
~ING, ING Bank, ING DiBa, ING Direct: ing.{com,nl,be,de,es,it,pl,ro,lu,fr,com.au} ing-diba.de ingdirect.{es,it} ingbank.pl
BNP Paribas: bnpparibas.{com,net,fr,pl} bnpparibasfortis.{be,com} bnpparibas
Standard Chartered: sc.com standardchartered.com
UBS: ubs.com
Interactive Brokers: interactivebrokers.{com,co.uk,ie,ca} ibkr.com
eToro: etoro.com
Coinbase: coinbase.com
Binance: binance.{com,us,org,info}
~Kraken: kraken.com
Crypto.com: crypto.com
~Gemini: gemini.com
Bitfinex: bitfinex.com
Bitstamp: bitstamp.net
Bitpanda: bitpanda.com
Bitvavo: bitvavo.com
Bybit: bybit.{com,eu}
KuCoin: kucoin.com
OKX: okx.com
Bitget: bitget.com
CoinSpot: coinspot.com.au
Blockchain.com: blockchain.{com,info}
MetaMask: metamask.io consensys.{io,net}
Trust Wallet: trustwallet.com
~Ledger, Ledger Live, Ledger Nano: ledger.{com,fr} ledgerwallet.com
Trezor: trezor.io satoshilabs.com
~Exodus, Exodus Wallet: exodus.{com,io}
~Phantom, Phantom Wallet: phantom.{com,app}
WalletConnect: walletconnect.{com,network,org}
OpenSea: opensea.io
Uniswap: uniswap.org
PancakeSwap: pancakeswap.finance
~Ripple: ripple.com
~Tether: tether.{to,io}
CoinMarketCap: coinmarketcap.com
Allianz: allianz.{*} allianzdirect.{de,nl}
AXA: axa.{*}
`;
