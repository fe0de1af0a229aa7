// Synonyms that are common at work, so that a question can use other words than its answer. The list is model-written,
// and English only. Each line is one group.

export const SYNONYM_GROUPS = `
wage salary payroll payday pay earnings
employee staff personnel worker colleague team
company firm business organisation organization
customer client buyer shopper user
supplier vendor manufacturer maker factory provider
competitor rival competition
boss owner manager lead head
pay settle payment remit
bill invoice charge
price cost fee rate expense
cheap cheaper drop lower reduce discount fall
expensive dear costly raise increase rise
revenue income sale turnover takings
refund reimburse repay
debt owe overdue unpaid late arrears
voucher coupon
warranty guarantee
quote quotation estimate bid
contract agreement terms
tax vat duty
buy purchase order acquire procure
budget spend spending
foreign overseas abroad international
ship shipping delivery deliver postage freight dispatch send post
parcel package shipment box
address destination
carrier courier
stock inventory
item product goods article merchandise
broken damage shatter crack smash break
fault faulty defect defective flaw bug
error fail failure crash exception
down outage offline downtime unavailable
fix repair mend resolve solve
problem issue trouble incident
cause reason root
change alter modify edit correct update amend adjust new
delete remove erase purge wipe drop
keep retain retention store preserve
create make build generate add
start begin launch open
stop halt pause suspend freeze
cancel terminate unsubscribe end
restart reboot
retry rerun repeat redo again
restore recover recovery rollback revert
backup snapshot dump
deploy release rollout
server host machine instance
database db postgres mysql
site website shop web page
log record history
job task cron
test check verify validate
monitor alert alarm notify warn
slow latency lag delay
fast quick speed
password credential secret token key
login signin authenticate
permission access privilege role
safe secure security
config configuration setting
repository repo
upload import
download export
photo picture image photograph screenshot
video recording clip
document paperwork form sheet file
proof evidence
mail email message letter
call phone ring
reply answer respond response
ask request question query
say tell inform report mention
meeting standup sync
approve approval authorise authorize signoff permit
allow let permit
forbid prohibit ban never
need require must necessary mandatory
want wish prefer like
dislike complain complaint hate
deadline due cutoff
expire last valid hold lapse
holiday vacation leave absence away
weekend saturday sunday
weekday monday tuesday wednesday thursday friday
week weekly
month monthly
year yearly annual
daily nightly
minimum smallest least
maximum largest most limit cap threshold
large big huge
small little tiny
missing lost absent disappear gone
move movement progress
show appear display
replace replacement substitute alternative swap
remind reminder chase
choose decide decision select pick
goal aim objective target
plan schedule calendar
help support assist
rule policy guideline constraint
home house
city town
`;

/** Word forms that the stemmer does not recognise. */
export const IRREGULAR_FORMS = `
pay paid|send sent|buy bought|sell sold|make made|take took taken|give gave given|go went gone|run ran|write wrote written
keep kept|leave left|lose lost|find found|tell told|say said|spend spent|build built|hold held|break broke broken|get got
choose chose chosen|know knew known|see saw seen|meet met|bring brought|think thought|begin began begun|come came|fall fell
grow grew grown|hide hid hidden|forget forgot forgotten|speak spoke spoken|person people|child children`;
