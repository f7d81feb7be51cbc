# Cardiau Brwydro: 48 figures from the Mabinogi, Culhwch ac Olwen and Welsh folk tales.
# The numbers are ours, not those of any printed deck. The Welsh is model-translated.
# Cards of one Gwerth have the same sum of scores, so none is a bargain, and each further Gwerth
# buys about as much as the last or a little less. Each card has a strong and a weak category.

fields:
  cryfder: {label: {en: Cryfder (strength), cy: Cryfder}}
  medr: {label: {en: Medr (skill), cy: Medr}}
  swyn: {label: {en: Swyn (magic), cy: Swyn}}
  ofn: {label: {en: Ofn (fear), cy: Ofn}}
  gwerth: {label: {en: Gwerth (value), cy: Gwerth}}
  # M is Mawr (large), C is Canolig (medium) and B is Bach (small).
  maint: {label: {en: Maint (size), cy: Maint}}

cards:
  - id: bendigeidfran
    name: Bendigeidfran
    about:
      en: The giant king who waded to Ireland and lay down as a bridge for his army.
      cy: Y cawr o frenin a gerddodd drwy'r môr i Iwerddon a gorwedd yn bont i'w fyddin.
    cryfder: 96
    medr: 48
    swyn: 58
    ofn: 84
    gwerth: 10
    maint: M

  - id: gwydion
    name: Gwydion
    about:
      en: The storyteller and magician who made horses and hounds out of toadstools.
      cy: Y storïwr a'r dewin a wnaeth feirch a milgwn o fadarch.
    cryfder: 47
    medr: 81
    swyn: 97
    ofn: 61
    gwerth: 10
    maint: C

  - id: arthur
    name: Arthur
    about:
      en: The chief of the island's kings, who led the hunt for the great boar.
      cy: Pen brenhinoedd yr ynys, a arweiniodd yr helfa am y baedd mawr.
    cryfder: 76
    medr: 99
    swyn: 45
    ofn: 66
    gwerth: 10
    maint: C

  - id: gwyn
    name: Gwyn ap Nudd
    about:
      en: The king of the fair folk, who rides out with the wild hunt.
      cy: Brenin y tylwyth teg, sy'n marchogaeth gyda'r helfa wyllt.
    cryfder: 49
    medr: 59
    swyn: 83
    ofn: 95
    gwerth: 10
    maint: B

  - id: draig-goch
    name: Y Ddraig Goch
    about:
      en: The red dragon, whose scream was heard every May Eve.
      cy: Y ddraig y clywid ei sgrech bob nos Calan Mai.
    cryfder: 95
    medr: 41
    swyn: 59
    ofn: 75
    gwerth: 9
    maint: M

  - id: twrch-trwyth
    name: Twrch Trwyth
    about:
      en: A king turned into a boar, with a comb and shears between his ears.
      cy: Brenin a drowyd yn faedd, a chrib a gwellau rhwng ei glustiau.
    cryfder: 78
    medr: 56
    swyn: 40
    ofn: 96
    gwerth: 9
    maint: M

  - id: myrddin
    name: Myrddin
    about:
      en: The boy prophet who saw two dragons asleep beneath the hill.
      cy: Y bachgen o broffwyd a welodd ddwy ddraig yn cysgu dan y bryn.
    cryfder: 39
    medr: 55
    swyn: 97
    ofn: 79
    gwerth: 9
    maint: B

  - id: lleu
    name: Lleu Llaw Gyffes
    about:
      en: His hand was so sure that he hit a wren on the leg.
      cy: Roedd ei law mor sicr nes iddo daro dryw ar ei goes.
    cryfder: 60
    medr: 94
    swyn: 74
    ofn: 42
    gwerth: 9
    maint: C

  - id: ysbaddaden
    name: Ysbaddaden
    about:
      en: The chief of giants, whose eyelids had to be propped up with forks.
      cy: Y pencawr yr oedd rhaid codi ei amrannau â ffyrch.
    cryfder: 69
    medr: 35
    swyn: 59
    ofn: 91
    gwerth: 8
    maint: M

  - id: ceridwen
    name: Ceridwen
    about:
      en: The enchantress who kept her cauldron boiling for a year and a day.
      cy: Y swynwraig a gadwodd ei phair yn berwi am flwyddyn a diwrnod.
    cryfder: 36
    medr: 55
    swyn: 90
    ofn: 73
    gwerth: 8
    maint: C

  - id: cai
    name: Cai
    about:
      en: Arthur's warrior, who could grow as tall as the tallest tree.
      cy: Milwr Arthur, a allai dyfu mor dal â'r goeden dalaf.
    cryfder: 86
    medr: 70
    swyn: 40
    ofn: 58
    gwerth: 8
    maint: M

  - id: taliesin
    name: Taliesin
    about:
      en: The baby found in a weir, who became the chief of poets.
      cy: Y baban a gafwyd mewn cored, ac a ddaeth yn ben beirdd.
    cryfder: 34
    medr: 92
    swyn: 68
    ofn: 60
    gwerth: 8
    maint: B

  - id: math
    name: Math fab Mathonwy
    about:
      en: The lord of Gwynedd, who heard every whisper that the wind caught.
      cy: Arglwydd Gwynedd, a glywai bob sibrwd a ddaliai'r gwynt.
    cryfder: 67
    medr: 61
    swyn: 92
    ofn: 34
    gwerth: 8
    maint: C

  - id: arawn
    name: Arawn
    about:
      en: The king of Annwn, who changed places with a mortal for a year.
      cy: Brenin Annwn, a newidiodd le â dyn meidrol am flwyddyn.
    cryfder: 30
    medr: 52
    swyn: 67
    ofn: 88
    gwerth: 7
    maint: C

  - id: rhiannon
    name: Rhiannon
    about:
      en: No rider could catch her, however slowly her horse walked.
      cy: Ni allai'r un marchog ei dal, er mor araf y cerddai ei cheffyl.
    cryfder: 50
    medr: 69
    swyn: 86
    ofn: 32
    gwerth: 7
    maint: C

  - id: draig-wen
    name: Y Ddraig Wen
    about:
      en: The white dragon, who fought the red beneath Dinas Emrys.
      cy: Y ddraig a ymladdodd â'r ddraig goch dan Ddinas Emrys.
    cryfder: 88
    medr: 30
    swyn: 50
    ofn: 69
    gwerth: 7
    maint: M

  - id: bedwyr
    name: Bedwyr
    about:
      en: With only one hand, he was quicker in battle than three men.
      cy: Ag un llaw yn unig, roedd yn gynt mewn brwydr na thri dyn.
    cryfder: 71
    medr: 87
    swyn: 31
    ofn: 48
    gwerth: 7
    maint: C

  - id: cath-palug
    name: Cath Palug
    about:
      en: The kitten who swam to Anglesey and grew into its terror.
      cy: Y gath fach a nofiodd i Fôn a thyfu'n ddychryn i'r ynys.
    cryfder: 53
    medr: 66
    swyn: 34
    ofn: 84
    gwerth: 7
    maint: B

  - id: rhita
    name: Rhita Gawr
    about:
      en: The giant of Eryri, who wore a cloak made of kings' beards.
      cy: Cawr Eryri, a wisgai fantell o farfau brenhinoedd.
    cryfder: 78
    medr: 44
    swyn: 30
    ofn: 68
    gwerth: 6
    maint: M

  - id: afanc
    name: Yr Afanc
    about:
      en: The lake monster whose thrashing flooded the Conwy valley.
      cy: Anghenfil y llyn, a foddai Ddyffryn Conwy wrth wylltio.
    cryfder: 64
    medr: 29
    swyn: 48
    ofn: 79
    gwerth: 6
    maint: M

  - id: arianrhod
    name: Arianrhod
    about:
      en: She swore that her son would have no name, no arms and no wife.
      cy: Tyngodd na châi ei mab nac enw, nac arfau, na gwraig.
    cryfder: 26
    medr: 48
    swyn: 82
    ofn: 64
    gwerth: 6
    maint: C

  - id: manawydan
    name: Manawydan
    about:
      en: The patient craftsman who freed Dyfed by catching a mouse.
      cy: Y crefftwr amyneddgar a ryddhaodd Ddyfed drwy ddal llygoden.
    cryfder: 65
    medr: 81
    swyn: 47
    ofn: 27
    gwerth: 6
    maint: C

  - id: coraniaid
    name: Y Coraniaid
    about:
      en: The little people who overheard every word spoken in the island.
      cy: Y bobl fach a glywai bob gair a ddywedid yn yr ynys.
    cryfder: 29
    medr: 79
    swyn: 67
    ofn: 45
    gwerth: 6
    maint: B

  - id: wrnach
    name: Wrnach Gawr
    about:
      en: The giant who handed over his sword to be polished.
      cy: Y cawr a roddodd ei gleddyf i ddieithryn i'w loywi.
    cryfder: 76
    medr: 44
    swyn: 24
    ofn: 58
    gwerth: 5
    maint: M

  - id: blodeuwedd
    name: Blodeuwedd
    about:
      en: She was made from flowers, and turned into an owl.
      cy: Fe'i gwnaed o flodau, a'i throi'n dylluan.
    cryfder: 22
    medr: 54
    swyn: 78
    ofn: 48
    gwerth: 5
    maint: B

  - id: cwn-annwn
    name: Cŵn Annwn
    about:
      en: The shining white hounds of the otherworld, with red ears.
      cy: Cŵn claerwyn yr arallfyd, a'u clustiau'n goch.
    cryfder: 25
    medr: 56
    swyn: 46
    ofn: 75
    gwerth: 5
    maint: B

  - id: pryderi
    name: Pryderi
    about:
      en: Stolen on the night he was born, he came home to rule Dyfed.
      cy: Cafodd ei ddwyn ar noson ei eni, ond daeth adref i reoli Dyfed.
    cryfder: 79
    medr: 59
    swyn: 43
    ofn: 21
    gwerth: 5
    maint: C

  - id: mabon
    name: Mabon fab Modron
    about:
      en: The great huntsman, freed from the oldest of prisons.
      cy: Yr heliwr mawr, a ryddhawyd o'r carchar hynaf oll.
    cryfder: 47
    medr: 77
    swyn: 55
    ofn: 23
    gwerth: 5
    maint: C

  - id: eog
    name: Eog Llyn Llyw
    about:
      en: The ancient salmon who carried two warriors on his shoulders.
      cy: Yr hen eog a gariodd ddau filwr ar ei ysgwyddau.
    cryfder: 57
    medr: 45
    swyn: 78
    ofn: 22
    gwerth: 5
    maint: M

  - id: efnysien
    name: Efnysien
    about:
      en: The troublemaker who burst the cauldron of rebirth, and his heart.
      cy: Y codwr cynnen a dorrodd y pair dadeni, a'i galon ei hun.
    cryfder: 54
    medr: 38
    swyn: 17
    ofn: 75
    gwerth: 4
    maint: C

  - id: culhwch
    name: Culhwch
    about:
      en: Arthur's cousin, who was set forty tasks to win Olwen.
      cy: Cefnder Arthur, a gafodd ddeugain tasg i ennill Olwen.
    cryfder: 69
    medr: 51
    swyn: 23
    ofn: 41
    gwerth: 4
    maint: C

  - id: adar-rhiannon
    name: Adar Rhiannon
    about:
      en: Their song wakes the dead and lulls the living to sleep.
      cy: Mae eu cân yn deffro'r meirw ac yn suo'r byw i gysgu.
    cryfder: 17
    medr: 58
    swyn: 75
    ofn: 34
    gwerth: 4
    maint: B

  - id: eryr
    name: Eryr Gwernabwy
    about:
      en: The eagle so old that he once pecked at the stars.
      cy: Yr eryr sydd mor hen nes iddo bigo'r sêr gynt.
    cryfder: 51
    medr: 71
    swyn: 41
    ofn: 21
    gwerth: 4
    maint: M

  - id: ceffyl-dwr
    name: Y Ceffyl Dŵr
    about:
      en: The water horse, who offers a ride and then melts into mist.
      cy: Mae'n cynnig ei gefn i deithiwr, ac yna'n diflannu'n niwl.
    cryfder: 42
    medr: 22
    swyn: 70
    ofn: 50
    gwerth: 4
    maint: M

  - id: nynnio
    name: Nynnio
    about:
      en: A quarrelsome king who claimed the sky as his field, and became an ox.
      cy: Brenin cwerylgar a hawliodd yr awyr yn gae iddo, ac a drowyd yn ych.
    cryfder: 67
    medr: 15
    swyn: 33
    ofn: 51
    gwerth: 3
    maint: M

  - id: peibio
    name: Peibio
    about:
      en: He claimed the stars as his flock, and was yoked beside Nynnio.
      cy: Hawliodd y sêr yn braidd iddo, a chafodd ei ieuo gyda Nynnio.
    cryfder: 67
    medr: 18
    swyn: 44
    ofn: 37
    gwerth: 3
    maint: M

  - id: pwca
    name: Y Pwca
    about:
      en: The goblin whose lantern leads travellers to the cliff's edge.
      cy: Yr ellyll y mae ei lusern yn denu teithwyr at ymyl y dibyn.
    cryfder: 14
    medr: 38
    swyn: 68
    ofn: 46
    gwerth: 3
    maint: B

  - id: gwrach-y-rhibyn
    name: Gwrach y Rhibyn
    about:
      en: The winged hag who wails at the window before a death.
      cy: Y wrach adeiniog sy'n wylo wrth y ffenestr cyn marwolaeth.
    cryfder: 13
    medr: 34
    swyn: 50
    ofn: 69
    gwerth: 3
    maint: B

  - id: twm-sion-cati
    name: Twm Siôn Cati
    about:
      en: The trickster of Tregaron, who could outwit any thief.
      cy: Castiwr Tregaron, a allai dwyllo unrhyw leidr.
    cryfder: 55
    medr: 66
    swyn: 16
    ofn: 29
    gwerth: 3
    maint: C

  - id: olwen
    name: Olwen
    about:
      en: Four white clovers spring up wherever she steps.
      cy: Mae pedair meillionen wen yn tyfu lle bynnag y mae'n camu.
    cryfder: 26
    medr: 45
    swyn: 60
    ofn: 14
    gwerth: 2
    maint: C

  - id: carw
    name: Carw Rhedynfre
    about:
      en: The stag who watched an acorn's whole life as an oak.
      cy: Y carw a welodd fesen yn tyfu'n dderwen ac yn crino.
    cryfder: 60
    medr: 31
    swyn: 40
    ofn: 14
    gwerth: 2
    maint: M

  - id: mari-lwyd
    name: Y Fari Lwyd
    about:
      en: The horse's skull that sings at the door in midwinter.
      cy: Y benglog ceffyl sy'n canu wrth y drws ganol gaeaf.
    cryfder: 10
    medr: 41
    swyn: 30
    ofn: 64
    gwerth: 2
    maint: M

  - id: coblynnau
    name: Y Coblynnau
    about:
      en: The little miners whose knocking shows where the ore lies.
      cy: Y mwynwyr bach y mae eu cnocio'n dangos ble mae'r mwyn.
    cryfder: 43
    medr: 63
    swyn: 28
    ofn: 11
    gwerth: 2
    maint: B

  - id: gelert
    name: Gelert
    about:
      en: The faithful hound who saved a prince's baby from a wolf.
      cy: Y ci ffyddlon a achubodd faban y tywysog rhag blaidd.
    cryfder: 62
    medr: 41
    swyn: 12
    ofn: 30
    gwerth: 2
    maint: B

  - id: drudwy
    name: Drudwy Branwen
    about:
      en: The starling who carried Branwen's letter across the sea.
      cy: Yr aderyn a gariodd lythyr Branwen dros y môr.
    cryfder: 20
    medr: 55
    swyn: 39
    ofn: 9
    gwerth: 1
    maint: B

  - id: bwbach
    name: Y Bwbach
    about:
      en: The house spirit who churns all night for a bowl of cream.
      cy: Ysbryd y tŷ, sy'n corddi drwy'r nos am bowlen o hufen.
    cryfder: 7
    medr: 34
    swyn: 57
    ofn: 25
    gwerth: 1
    maint: B

  - id: tylluan
    name: Tylluan Cwm Cowlyd
    about:
      en: The owl who has seen three forests grow in her valley.
      cy: Y dylluan a welodd dair coedwig yn tyfu yn ei chwm.
    cryfder: 6
    medr: 19
    swyn: 40
    ofn: 58
    gwerth: 1
    maint: B

  - id: morgrugyn
    name: Y Morgrugyn Cloff
    about:
      en: The lame ant who brought in the last flax seed before nightfall.
      cy: Daeth â'r hedyn llin olaf i mewn cyn iddi nosi.
    cryfder: 61
    medr: 42
    swyn: 17
    ofn: 3
    gwerth: 1
    maint: B
