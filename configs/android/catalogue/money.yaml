# Ads, mining, extortion and payment fraud.
capabilities:
  - id: ads.show
    summary: shows full-screen ads
    weight: 2
    behaviour: Ads
    methods:
      - Lcom/google/android/gms/ads/InterstitialAd;->show
      - Lcom/google/android/gms/ads/interstitial/InterstitialAd;->show
      - Lcom/google/android/gms/ads/appopen/AppOpenAd;->show
      - Lcom/facebook/ads/InterstitialAd;->show
      - Lcom/applovin/mediation/ads/MaxInterstitialAd;->showAd
      - Lcom/unity3d/ads/UnityAds;->show
      - Lcom/startapp/sdk/adsbase/StartAppAd;->showAd
      - Lcom/ironsource/mediationsdk/IronSource;->showInterstitial

  - id: ads.address
    summary: names an address of advertising
    weight: 0
    patterns:
      - '(?i)^https?:.*[/.](ads?|adverts?|interstitial|offerwall)([/.?]|$)'

  - id: ads.referrer
    summary: names the broadcast that credits an install
    weight: 0
    strings:
      - com.android.vending.INSTALL_REFERRER
    patterns:
      - 'am broadcast .*INSTALL_REFERRER'

  - id: mining.pool
    summary: names a mining pool, protocol or miner
    weight: 9
    behaviour: Miner
    patterns:
      - '(?i)(stratum\+(tcp|ssl)://|mining\.(subscribe|authorize)|coinhive(\.min\.js|\.anonymous)|--donate-level|\b(getblocktemplate|submitblock|eth_(getwork|submitwork))\b|\bcryptonight\b|\bxmrig\b)'

  - id: ransom.note
    summary: holds a ransom demand
    weight: 9
    behaviour: Ransom
    patterns:
      - '(?i)(((files|photos|documents|data|phone|device) (have been |has been |are |is |were |was )?(now )?(encrypted|locked|blocked)|(encrypted|locked) (all )?your )(?s:.*)\b(pay\b|bitcoin|btc|ransom|monero|voucher)|\b(pay|send) .{0,60}\b(bitcoin|btc|monero|xmr)\b.{0,80}\bto (unlock|decrypt|recover|restore|get .{0,30}back)|\bpay .{0,60}to (decrypt|(unlock|recover|restore) your (files|phone|device)))'

  - id: wallet.address
    summary: holds a cryptocurrency address
    weight: 4
    behaviour: Bank Stealing
    patterns:
      - '^(bc1[ac-hj-np-z02-9]{38,59}|0x[0-9a-fA-F]{40}|T[1-9A-HJ-NP-Za-km-z]{33}|[13][1-9A-HJ-NP-Za-km-z]{33})$'

  - id: wallet.pattern
    summary: holds a pattern for cryptocurrency addresses
    weight: 4
    behaviour: Bank Stealing
    patterns:
      - '(0x\[[-0-9a-fA-F]+\]\{40\}|\[13\]\[[-a-zA-Z0-9]+\]\{2|\bbc1[|\[)])'

  - id: mining.terms
    summary: holds a term of mining
    weight: 0
    patterns:
      - '(?i)^(nonce|extranonce2?|hash_?rate|job_?id|difficulty|blob|job|shares?|getwork)=?$'

  - id: text.secret
    summary: asks for a wallet's phrase or a card's code
    weight: 4
    behaviour: Bank Stealing
    patterns:
      - '(?i)\b((seed|recovery|mnemonic) (phrase|words)|cv[vc]2?|(card|atm) pin)\b'
