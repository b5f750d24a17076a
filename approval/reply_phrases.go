package approval

// The phrases that ReadReply knows, separated by commas, English first and then one group of languages a line.
// A phrase belongs here only if no combination with the others can mean anything but assent.
const (
	plainPhrases = `approve, approved, i approve, we approve, lgtm, approve it, i approve it, approve this, i approve this,
		approve plan, approve the plan, approve this plan, i approve the plan, i approve this plan, plan approved,
		apruebo, lo apruebo, aprobado, aprobar, aprovo, eu aprovo, aprovado, aprovar,
		j'approuve, approuve, approuvé, approuver, approvo, approvato,
		genehmigt, genehmigen, ich genehmige, freigegeben, goedgekeurd, zatwierdzam, zatwierdzone,
		одобряю, одобрено, утверждаю, утверждено, схвалюю, схвалено, затверджую,
		批准, 我批准, 核准, 承認, 承認します, 承認する, 승인, 승인합니다,
		मंज़ूर, मंजूर, मंज़ूर है, मंजूर है, स्वीकृत, অনুমোদিত, أوافق, أعتمد, معتمد,
		onaylıyorum, onaylandı, disetujui, saya setujui, phê duyệt, อนุมัติ`

	casualPhrases = `looks good, looks good to me, looks great, looks fine, sounds good, sounds great, all good,
		good to go, go ahead, go for it, proceed, ship it, do it, let's do it, let's go, implement it, build it,
		adelante, se ve bien, me parece bien, pode seguir, parece bom, vas-y, allez-y, ça me va, procedi, vai pure,
		sieht gut aus, leg los, ga je gang, wygląda dobrze, выглядит хорошо, приступай, действуй,
		同意, 看起来不错, 开始吧, 進めて, 進めてください, 진행해, 진행해 주세요, 진행하세요,
		आगे बढ़ो, आगे बढ़ें, موافق, devam et, setuju, lanjutkan, tiến hành`

	barePhrases = `yes, y, yep, yeah, yup, ok, okay, k, sure, fine, good, great, perfect, alright,
		sí, vale, sim, oui, d'accord, sì, va bene, ja, tak, да, так, ок, хорошо,
		好, 好的, 是, 是的, 可以, はい, 네, 예, हाँ, ठीक है, نعم, evet, tamam, ya, vâng`

	courtesies = `please, thanks, thank you, por favor, gracias, obrigado, obrigada, merci, grazie, bitte, danke,
		пожалуйста, спасибо, 谢谢, ありがとう, お願いします, 감사합니다, धन्यवाद, شكرا`
)
