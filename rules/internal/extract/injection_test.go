package extract

import (
	"maps"
	"slices"
	"testing"
)

// javaFile is a class of the application, in a package below "ferry" or with "" in that one.
func javaFile(below, name, code string) string {
	folder, suffix := "", ""
	if below != "" {
		folder, suffix = below+"/", "."+below
	}
	return "-- src/main/java/ferry/" + folder + name + ".java --\npackage ferry" + suffix +
		";\nimport io.a2a.spec.*;\nimport ferry.*;\n" + code + "\n"
}

// controller serves a card, for whose builder it has some members and some calls.
func controller(members, calls string) string {
	return javaFile("web", "Cards", `@RestController class Cards { `+members+`
  @GetMapping("/.well-known/agent-card.json")
  AgentCard card() { return new AgentCard.Builder().name("Ferry")`+calls+`.build(); }
}`)
}

const (
	inProperties = "-- src/main/resources/application.properties --\n"
	inYAML       = "-- src/main/resources/application.yml --\n"
)

var skillBeans = controller("@Autowired List<AgentSkill> skills;", ".skills(skills)") +
	javaFile("skills", "Offers", `@Configuration class Offers {
  static final int EARLY = 1;
  @Value("${ferry.port:Dover}") String port;
  @Bean @Order(EARLY) AgentSkill times() { return skill("Lists sailings from " + port); }
  @Bean @Profile("trade") AgentSkill freight() { return skill("Quotes freight."); }
  @Bean @ConditionalOnProperty(prefix = "ferry", name = "cabins") AgentSkill cabins() { return skill("Books cabins."); }
  @Bean Clock clock() { return Clock.systemUTC(); }
  AgentSkill skill(String text) { return new AgentSkill.Builder().id("s").description(text).build(); }
}`) + inProperties + "ferry.cabins=false\nferry.workers=4\n"

var startedBean = controller("@Inject Texts texts;", ".description(texts.about)") +
	javaFile("", "Texts", `@Singleton public class Texts {
  String about;
  @PostConstruct void start() { about = "Lists sailings."; }
  void reset() { about = "Nothing."; }
}`)

var injections = []edited{
	{
		name: "a list of beans", files: skillBeans,
		changes: [][2]string{
			{"Quotes", "Ships"}, {"Dover", "Calais"}, {"EARLY = 1", "EARLY = 9"}, {`@Profile("trade")`, ""},
			{"cabins=false", "cabins=true"}, {"AgentSkill skill(", "@Bean AgentSkill skill("},
			{"@Configuration", `@Configuration @Profile("a")`}, {"ferry.workers=4", "spring.profiles.active=trade"},
			{"@Autowired", `@Autowired @Qualifier("sold")`},
			{"{ return new AgentCard", "{ skills.remove(0); return new AgentCard"},
		},
		keeps: [][2]string{{"=4", "=8"}, {"freight()", "cargo()"}, {"systemUTC", "systemDefaultZone"}, {"EARLY", "FIRST"}},
	},
	{
		name: "beans of the card's own class",
		files: controller(`@Autowired List<AgentSkill> skills; String about;
  @PostConstruct void start() { about = "Ferries."; }
  @Bean AgentSkill times() { return new AgentSkill.Builder().description("Lists sailings.").build(); }`,
			".skills(skills).description(about)"),
		changes: [][2]string{{"Lists", "Sells"}, {"Ferries", "Boats"}},
	},
	{
		name: "one of several providers",
		files: controller(`Texts texts; Cards(@Qualifier("brief") Texts texts) { this.texts = texts; }`,
			".description(texts.about())") + javaFile("", "Texts", "public record Texts(String about) {}") +
			javaFile("", "Wiring", `@Configuration class Wiring {
  @Bean Texts brief() { return new Texts("Sailings."); }
  @Bean Texts full() { return new Texts("Lists all sailings."); }
}`),
		changes: [][2]string{
			{"Sailings", "Boats"}, {"all", "some"}, {`("brief")`, `("full")`}, {"brief()", "terse()"},
			{"@Bean Texts full", "@Bean @Primary Texts full"},
		},
	},
	{
		name: "a callback", files: startedBean,
		changes: [][2]string{{"Lists", "Sells"}, {"@PostConstruct", ""}, {"void reset", "@EventListener void reset"}},
		keeps:   [][2]string{{"Nothing", "None"}, {"start()", "begin()"}},
	},
	{
		name: "a class whose name has no small letter",
		files: controller("@Inject FAQ faq;", ".description(faq.about())") +
			javaFile("", "FAQ", `public class FAQ { String about() { return "Lists sailings."; } }`),
		changes: [][2]string{{"Lists", "Sells"}},
	},
	{
		name: "properties of a record",
		files: controller("@Inject AgentCardSettings given;", ".description(given.about()).version(given.version())") +
			javaFile("", "AgentCardSettings", `@ConfigurationProperties("ferry")
public record AgentCardSettings(@DefaultValue("Lists.") String about, String version, @DefaultValue("4") int pool) {
  public AgentCardSettings { about = about.trim(); }
}`) + inProperties + "ferry.version=1.0\n",
		changes: [][2]string{{"Lists", "Sells"}, {"1.0", "2.0"}},
		keeps:   [][2]string{{`"4"`, `"8"`}},
	},
	{
		name: "properties within properties",
		files: controller("@Inject Given given;", ".description(given.texts().about())") +
			javaFile("", "Given", `@ConfigurationProperties("ferry") public record Given(Texts texts) {
  record Texts(@DefaultValue("Lists.") String about, String title) {}
}`) + inProperties + "ferry.texts.title=Ferry\npool=4\n",
		changes: [][2]string{{"Lists", "Sells"}, {"pool=4", "ferry.texts.about=Books."}},
		keeps:   [][2]string{{"=4", "=8"}},
	},
	{
		name: "keys that are constants",
		files: controller(`static final String KEY = "ferry.about", PLACE = "${ferry.url}";
  @ConfigProperty(name = KEY, defaultValue = "None.") String about; @Value(PLACE) String url;`,
			".description(about).url(url)") + inProperties + "ferry.about=Lists.\nferry.url=https://a.test\npool=4\n",
		changes: [][2]string{{"Lists", "Sells"}, {"a.test", "b.test"}, {`"ferry.about"`, `"pool"`}, {"None", "All"}},
		keeps:   [][2]string{{"=4", "=8"}},
	},
	{
		name: "profiles of Spring",
		files: controller(`@Value("${ferry.about}") String about;`, ".description(about)") +
			javaFile("", "Main", "class Main { void main() { var app = new SpringApplication(); app.run(); } }") +
			inYAML + "pool: 4\nferry.about: Lists.\n---\nspring.config.activate.on-profile: trade\nferry: {about: Sells.}\n",
		changes: [][2]string{
			{"pool: 4", "spring: {profiles: {active: trade}}"}, {"trade", "default"}, {"Sells", "Books"},
			{"app.run", `app.setAdditionalProfiles("trade"); app.run`},
		},
		keeps: [][2]string{{": 4", ": 8"}, {"app.run", "app.setHeadless(true); app.run"}},
	},
	{
		name: "a setting that no profile changes",
		files: controller(`@Value("${ferry.about}") String about;`, ".description(about)") +
			inProperties + "ferry.about=Lists.\nspring.profiles.active=trade\n",
		keeps: [][2]string{{"trade", "test"}},
	},
	{
		name: "profiles of Quarkus",
		files: controller(`@ConfigProperty(name = "about", defaultValue = "Lists.") String about;`, ".description(about)") +
			inProperties + "%trade.about=Sells.\npool=4\n" + inYAML + "'%dev':\n  about: Tests.\n",
		changes: [][2]string{
			{"%trade.", ""}, {"%trade", "%prod"}, {"Lists", "Books"}, {"pool=4", "quarkus.profile=trade"}, {"Tests", "Tries"},
		},
		keeps: [][2]string{{"=4", "=8"}},
	},
	{
		name: "the name of a field in JSON",
		files: javaFile("", "AgentCard", `public class AgentCard {
  static final String KEY = "description";
  String name, url; List<String> skills;
  @JsonProperty(KEY) String about; @JsonProperty(org.keys.Keys.URL) String address;
}`) + javaFile("", "Cards", `class Cards {
  @GetMapping("/.well-known/agent-card.json") AgentCard make() {
    var c = new AgentCard(); c.name = "Ferry"; c.about = "Lists."; c.address = "u";
    c.url = "https://a.test"; c.skills = List.of(); return c;
  }
}`),
		changes: [][2]string{{`"description"`, `"version"`}, {"Keys.URL", "Keys.ICON"}},
		keeps:   [][2]string{{"JsonProperty(KEY)", `JsonProperty("description")`}},
	},
}

func TestAPinCoversWhatIsInjected(t *testing.T) { checkEdits(t, injections) }

func TestWhatIsInjectedIsRead(t *testing.T) {
	oneProvider := controller("@Inject Texts texts;", ".description(texts.about())") +
		javaFile("", "Texts", `public record Texts(String about) { @Produces static Texts of() { return new Texts("A."); } }`)
	runsOnce := controller(`List<String> modes = new ArrayList<>(); @PostConstruct void start() { modes.add("a"); }`,
		".defaultInputModes(modes)")
	flag := controller(`@Value("${streams:true}") boolean streams;`,
		".capabilities(new AgentCapabilities.Builder().streaming(streams).build())")
	for _, c := range []fieldCase{
		{"a flag", flag, "capabilities", "{streaming: ~true, pushNotifications: !false, stateTransitionHistory: !false}"},
		{"texts of skills", skillBeans, "skills", "?<s|Lists sailings from ${port}|Dover|Quotes freight.|Books cabins.>"},
		{"a callback", startedBean, "description", "~'Lists sailings.'"},
		{"a callback runs once", runsOnce, "defaultInputModes", "[~'a', …]"},
		{"the only provider", oneProvider, "description", "'A.'"},
	} {
		cards := allCards(t, textsOf(c.source))
		if got := sketch(cards["src/main/java/ferry/web/Cards.java#card"].Get(c.field)); got != c.want || len(cards) != 1 {
			t.Errorf("%s: got %s in %d cards, want %s", c.name, got, len(cards), c.want)
		}
	}
}

func TestACardThatABeanMakesIsOneCard(t *testing.T) {
	files := javaFile("web", "Routes", `@RestController class Routes {
  @Autowired Holder holder;
  @GetMapping("/.well-known/agent-card.json") AgentCard card() { return holder.card(); }
}`) + javaFile("", "Holder", "public record Holder(AgentCard card) {}") +
		javaFile("", "Wiring", `@Configuration class Wiring {
  @Bean Holder holder() { return new Holder(new AgentCard.Builder().name("Ferry").url("https://a.test").build()); }
}`)
	if cards := allCards(t, textsOf(files)); len(cards) != 1 || cards["src/main/java/ferry/Wiring.java#holder"] == nil {
		t.Errorf("got the cards %v", slices.Collect(maps.Keys(cards)))
	}
}
